// Package load has only benchmarks, and a test that runs each of them small.
// A crowd acts on a fake Slack or Discord, through the real adapters, with
// fsync on. Each benchmark fails if anything is lost, and reports figures
// without judging them: docs/performance.md holds them to their targets.
//
//	go test ./adapters/internal/e2e/load -run '^$' -bench . -benchtime 1x -timeout 30m
//
// Some run the bot in this process, where the adapters' rate limits can be
// lifted and -cpuprofile sees it. The others run the binary.
package load
