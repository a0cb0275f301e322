# The conformance suite's server scenarios, and single checks, that are expected to
# fail. Any other failure fails the test, and so does a pass of one of these.
server:
  # Resources, prompts and completion are not offered.
  - resources-list
  - resources-read-text
  - resources-read-binary
  - resources-templates-read
  - resources-subscribe
  - resources-unsubscribe
  - sep-2164-resource-not-found
  - prompts-list
  - prompts-get-simple
  - prompts-get-with-args
  - prompts-get-embedded-resource
  - prompts-get-with-image
  - completion-complete
  - input-required-result-non-tool-request
  - caching:sep-2549-prompts-list-caching-hints
  - caching:sep-2549-resources-list-caching-hints
  - caching:sep-2549-resources-templates-list-caching-hints

  # A tool returns JSON or text, and sends no log messages.
  - tools-call-image
  - tools-call-audio
  - tools-call-embedded-resource
  - tools-call-mixed-content
  - tools-call-with-logging

  # No tool needs anything of the client: no model, no roots, no capability.
  - tools-call-sampling
  - input-required-result-basic-sampling
  - input-required-result-basic-list-roots
  - input-required-result-multiple-input-requests
  - input-required-result-capability-check
  - server-stateless:sep-2575-server-rejects-undeclared-capability
  - server-stateless:sep-2575-missing-capability-http-400

  # The only form is a draft's confirmation. These dictate other forms, or send an
  # answer that names no run.
  - tools-call-elicitation
  - elicitation-sep1034-defaults
  - elicitation-sep1330-enums
  - input-required-result-basic-elicitation
  - input-required-result-multi-round
  - input-required-result-ignore-extra-params

  # There are no sessions, which this warns of.
  - server-sse-multiple-streams:server-sse-multiple-streams-session
