# Three nodes as an indexed Job. It needs an image with Java and the release archive in /opt/h5collective, a
# ReadWriteMany claim named data, and the certificate: kubectl create secret generic h5collective --from-file=job.p12
apiVersion: v1
kind: Service
metadata:
  name: writers
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector:
    job-name: write
---
apiVersion: batch/v1
kind: Job
metadata:
  name: write
spec:
  completionMode: Indexed
  completions: 3
  parallelism: 3
  backoffLimit: 0
  template:
    spec:
      subdomain: writers
      restartPolicy: Never
      containers:
        - name: node
          image: your-registry/h5collective:0.1.0
          command: [/opt/h5collective/bin/h5collective]
          args: [node, --node, "$(INDEX)", --nodes, "3", --host, "$(POD_IP)", --port, "2552", --seed, "write-0.writers:2552",
                 --tls, /tls/job.p12, write, /data/job.json, -o, /data/out.h5]
          env:
            - name: INDEX
              valueFrom: {fieldRef: {fieldPath: "metadata.annotations['batch.kubernetes.io/job-completion-index']"}}
            - name: POD_IP
              valueFrom: {fieldRef: {fieldPath: status.podIP}}
          volumeMounts:
            - {name: data, mountPath: /data}
            - {name: tls, mountPath: /tls, readOnly: true}
      volumes:
        - {name: data, persistentVolumeClaim: {claimName: data}}
        - {name: tls, secret: {secretName: h5collective}}
