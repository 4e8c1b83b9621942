extends: [recommended-strict]
telemetry: "off"
rules:
  info-license: "off" # the file describes one operator's server
