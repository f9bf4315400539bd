<!-- The command's log, on standard error. H5COLLECTIVE_LOG=DEBUG adds stack traces. -->
<configuration>
  <statusListener class="ch.qos.logback.core.status.NopStatusListener"/>
  <appender name="STDERR" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <encoder>
      <charset>UTF-8</charset>
      <pattern>%d{HH:mm:ss} %level %msg%n</pattern>
    </encoder>
  </appender>
  <logger name="org.h5collective" level="${H5COLLECTIVE_LOG:-INFO}"/>
  <root level="${H5COLLECTIVE_AKKA_LOG:-OFF}">
    <appender-ref ref="STDERR"/>
  </root>
</configuration>
