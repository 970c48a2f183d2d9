package lab

import "os"

// Exhaustive reports whether the tests are to try every combination, as `make
// test-all` asks. Otherwise they try a sample, which keeps `make test` short.
func Exhaustive() bool { return os.Getenv("LAB_EXHAUSTIVE") != "" }

// SkipUnlessExhaustive skips a slow test whose every part a quicker one covers.
func SkipUnlessExhaustive(t T) {
	t.Helper()
	if !Exhaustive() {
		t.Skipf("only `make test-all` runs this")
	}
}

// Sample returns the first of the engines or, in an exhaustive run, all.
func Sample(engines ...Engine) []Engine {
	if Exhaustive() {
		return engines
	}
	return engines[:1]
}
