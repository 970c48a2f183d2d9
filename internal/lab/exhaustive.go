package lab

import "os"

// Exhaustive reports whether the tests should try every combination, as in `make test-all`. Otherwise they try a
// sample, which keeps `make test` short.
func Exhaustive() bool { return os.Getenv("LAB_EXHAUSTIVE") != "" }

// SkipUnlessExhaustive skips a slow test unless the run is exhaustive. Use it only if quicker tests cover every part of
// the slow test.
func SkipUnlessExhaustive(t T) {
	t.Helper()
	if !Exhaustive() {
		t.Skipf("only `make test-all` runs this")
	}
}

// Sample returns the first engine, or all the engines in an exhaustive run.
func Sample(engines ...Engine) []Engine {
	if Exhaustive() {
		return engines
	}
	return engines[:1]
}
