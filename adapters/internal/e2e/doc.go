// Package e2e has only tests. They run the real bot behind each real adapter
// and its client library, against the strict fakes of Slack, Discord and the
// model providers.
//
// A test is written once, as what people do and see, and runs on every
// platform to which it applies. The bot and the fakes share a clock that only
// the test moves. Whatever else it asserts, each test fails if a fake saw a
// request that the real service would refuse or that would ping someone, if the
// store contradicts itself, or if the log holds a token or a student's words.
//
// The scenario is in scenario_test.go and the whole command table in
// table_test.go. The conformance suite, which a new adapter joins by adding a
// platform to site_test.go, is the native, input, remedy, connection and safety
// tests. Those of setup_test.go run the built binary.
package e2e
