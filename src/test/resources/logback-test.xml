<configuration>
  <appender name="STDERR" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <encoder>
      <pattern>%level %logger{0} %msg%n</pattern>
    </encoder>
  </appender>
  <logger name="org.h5collective" level="ERROR"/>
  <root level="OFF">
    <appender-ref ref="STDERR"/>
  </root>
</configuration>
