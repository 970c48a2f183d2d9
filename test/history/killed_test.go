package history_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	"tfrepair/internal/lab"
)

// A gate pauses a repair at one of its steps until the test has killed it.
type gate struct{ dir string }

func (g gate) file(name string) string { return filepath.Join(g.dir, name) }

// atRun pauses the nth start of the engine. Some starts are concurrent, so each claims its number with mkdir.
func (g gate) atRun(s *lab.Stack, n int) {
	s.Intercept(fmt.Sprintf(`n=1; while ! mkdir %[1]q/$n 2>/dev/null && [ -d %[1]q ]; do n=$((n+1)); done
if [ $n = %d ]; then : >%[3]q; while [ -e %[3]q ]; do sleep 0.05; done; fi`, g.dir, n, g.file("held")))
}

// atWrite pauses the nth write to the bucket. Taking the lock, writing the state and releasing the lock each count.
func (g gate) atWrite(t *testing.T, proxy *lab.Proxy, n int) {
	var writes atomic.Int32
	proxy.On("*", func(r lab.Request) {
		if (r.Method == http.MethodPut || r.Method == http.MethodDelete) && int(writes.Add(1)) == n {
			_ = os.WriteFile(g.file("held"), nil, 0o600)
			for g.holds() && t.Context().Err() == nil {
				time.Sleep(20 * time.Millisecond)
			}
		}
	})
}

func (g gate) holds() bool {
	_, err := os.Stat(g.file("held"))
	return err == nil
}

// kill runs a restore until the gate, and reports whether the restore reached the gate before it finished.
func (g gate) kill(t *testing.T, s *lab.Stack) bool {
	t.Helper()
	cmd := s.Command("--fix", "--allow", "review")
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	ended := make(chan error, 1)
	go func() { ended <- cmd.Wait() }()
	lab.Eventually(t, "the repair to reach its gate or its end", func() bool { return g.holds() || len(ended) > 0 })
	if !g.holds() {
		return false
	}
	if err := cmd.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	<-ended
	if err := os.Remove(g.file("held")); err != nil {
		t.Fatal(err)
	}
	return true
}

// testKilled kills a restore at each start of the engine and at each write to the bucket. By default it kills only at
// the write of the state. The next run finishes the restore, and an undo then removes the entry again for the next
// step.
func testKilled(t *testing.T, moto *lab.Moto) {
	const stateWrite = 4 // the lock probe makes two writes, and the push then takes the lock
	proxy := moto.Proxy()
	s := lab.NewStack(t, lab.Main(passwordBlock+`resource "terraform_data" "user" { input = random_password.db.id }`),
		proxy, versioned(moto, "killed"))
	s.Apply()
	before := s.State()
	forget(s, password)
	try := func(step string, set func(gate)) bool {
		t.Log(step)
		g := gate{t.TempDir()}
		set(g)
		killed := g.kill(t, s)
		proxy.Heal()
		s.Intercept(":")
		// Fix is not used, because its plans would only repeat the stricter plan below.
		s.Run("--fix", "--allow", "review", "--format=json").Report().Want(0)
		wantRestored(t, s, before)
		if s.Run("undo").WantExit(0); s.State().Has(password) {
			t.Fatal("undo has left the password")
		}
		return killed
	}
	atWrite := func(n int) bool { return try("write "+strconv.Itoa(n), func(g gate) { g.atWrite(t, proxy, n) }) }
	atRun := func(n int) bool { return try("run "+strconv.Itoa(n), func(g gate) { g.atRun(s, n) }) }
	if !lab.Exhaustive() {
		if !atWrite(stateWrite) {
			t.Error("the restore was not killed")
		}
		return
	}
	for _, at := range []func(int) bool{atWrite, atRun} {
		n := 1
		for at(n) {
			n++
		}
		if n <= stateWrite {
			t.Errorf("the restore had only %d steps", n-1)
		}
	}
}
