// Package crash has only tests. They run the real binary against the fake
// Slack, Discord and model, and take away its life, its disk or its database
// while a class talks and submits. In the tests that kill again and again, some
// students talk on the site, and some submit by the API.
//
// Each student keeps a record of what they did and whether it was
// acknowledged. An audit then holds the exports and the posts to those records:
// what was acknowledged took effect exactly once, and the rest at most once.
//
// Faults come after a seeded number of steps by the class, not after a time, so
// a slow machine makes a test longer but no weaker. The long mode is
//
//	go test ./adapters/internal/e2e/crash -v -timeout 1h -kills 200 -seed 7
package crash
