//go:build unix

package safety_test

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"tfrepair/internal/lab"
)

// A gate pauses a repair at one of its steps until the test has interrupted it.
type gate struct{ reached, released string }

func newGate(t *testing.T) gate {
	dir := t.TempDir()
	return gate{filepath.Join(dir, "reached"), filepath.Join(dir, "released")}
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// atCommand pauses the first run of a Terraform subcommand, once it has started.
func (g gate) atCommand(stack *lab.Stack, subcommand string) {
	stack.Intercept(fmt.Sprintf(
		`if { [ "$1" = %q ] || [ "$1 $2" = %[1]q ]; } && [ ! -e %q ]; then : >%[2]q; while [ ! -e %q ] && [ -e %[2]q ]; do sleep 0.05; done; fi`,
		subcommand, g.reached, g.released))
}

// atRequest pauses the first matching request before it reaches the server.
func (g gate) atRequest(t *testing.T, proxy *lab.Proxy, pattern string) {
	proxy.Once(pattern, func(lab.Request) {
		_ = os.WriteFile(g.reached, nil, 0o600)
		for !exists(g.released) && t.Context().Err() == nil {
			time.Sleep(20 * time.Millisecond)
		}
	})
}

func (g gate) await(t *testing.T) {
	t.Helper()
	lab.Eventually(t, "the repair to reach its gate", func() bool { return exists(g.reached) })
}

func (g gate) release(t *testing.T) {
	t.Helper()
	if err := os.WriteFile(g.released, nil, 0o600); err != nil {
		t.Fatal(err)
	}
}

// A running is a tfrepair process in a separate process group, as under a shell.
type running struct {
	*exec.Cmd
	reader *os.File
	mu     sync.Mutex
	output strings.Builder
}

func start(t *testing.T, stack *lab.Stack, args ...string) *running {
	t.Helper()
	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	r := &running{Cmd: stack.Command(args...), reader: reader}
	r.Stdout, r.Stderr, r.SysProcAttr = writer, writer, &syscall.SysProcAttr{Setpgid: true}
	if err := errors.Join(r.Start(), writer.Close()); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if t.Failed() {
			t.Logf("tfrepair %s said:\n%s", strings.Join(args, " "), r.text())
		}
	})
	go func() {
		for lines := bufio.NewScanner(reader); lines.Scan(); {
			r.mu.Lock()
			r.output.WriteString(lines.Text() + "\n")
			r.mu.Unlock()
		}
	}()
	return r
}

func (r *running) text() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.output.String()
}

func (r *running) signal(signal syscall.Signal) error { return syscall.Kill(-r.Process.Pid, signal) }

func (r *running) wantExit(t *testing.T, code int) {
	t.Helper()
	_ = r.Wait()
	if r.ProcessState.ExitCode() != code {
		t.Fatalf("tfrepair ended with %s, want exit %d:\n%s", r.ProcessState, code, r.text())
	}
}

var interruptions = []struct {
	name string
	do   func(*running) error
	exit int
}{
	{"kill -9", func(r *running) error { return r.signal(syscall.SIGKILL) }, -1},
	{"Ctrl-C", func(r *running) error { return r.signal(syscall.SIGINT) }, 130},
	{"SIGTERM", func(r *running) error { return r.signal(syscall.SIGTERM) }, 130},
	{"SIGHUP", func(r *running) error { return r.signal(syscall.SIGHUP) }, 130},
	{"closed stdout", func(r *running) error { return r.reader.Close() }, 0},
}

// A scene is a broken stack whose repair will stop at a gate.
type scene struct {
	stack    *lab.Stack
	repaired func(*testing.T)
}

const secondMount = `
resource "vault_jwt_auth_backend" "second" {
  path     = "second"
  jwks_url = var.jwks_url
}`

// mountScene needs four writes: an untaint and a config for one mount, and a config and an import for the other.
func mountScene(hold func(*testing.T, gate, *lab.Stack, *lab.Proxy)) func(*testing.T, gate, []lab.Option) scene {
	return func(t *testing.T, g gate, backend []lab.Option) scene {
		vault := lab.StartVault(t)
		proxy := vault.Proxy()
		stack := lab.NewStack(t,
			append(backend, lab.Case(lab.HalfMadeMountCase), lab.Files{"second.tf": secondMount}, proxy)...)
		lab.TaintMount(stack, vault)
		first, second := vault.Accessor(lab.JWTMountPath), vault.Mount("auth/second", "jwt")
		hold(t, g, stack, proxy)
		return scene{stack, func(t *testing.T) {
			if vault.Accessor(lab.JWTMountPath) != first || vault.Accessor("auth/second") != second ||
				!configured(vault) {
				t.Error("a mount was replaced, or has no config")
			}
		}}
	}
}

// tokenScene stops with the old token deleted and the new one's request in flight.
func tokenScene(t *testing.T, g gate, backend []lab.Option) scene {
	grafana := lab.StartGrafana(t)
	proxy := lab.StartProxy(t, grafana.URL)
	stack := lab.NewStack(t,
		append(backend, lab.Case(lab.ExpiredTokenCase), lab.Env{"TF_VAR_grafana_url": proxy.URL})...)
	lab.ExpireTokens(stack, grafana)
	g.atRequest(t, proxy, "POST */tokens")
	return scene{stack, func(t *testing.T) {
		if tokens := grafana.Tokens(); len(tokens) != 1 {
			t.Errorf("Grafana has the tokens %+v", tokens)
		}
	}}
}

var gatedSteps = []struct {
	name  string
	scene func(*testing.T, gate, []lab.Option) scene
}{
	{"untaint", mountScene(func(_ *testing.T, g gate, s *lab.Stack, _ *lab.Proxy) { g.atCommand(s, "state push") })},
	{"write after untaint", mountScene(func(t *testing.T, g gate, _ *lab.Stack, p *lab.Proxy) {
		g.atRequest(t, p, "P* /v1/auth/k8s/*/config")
	})},
	{"write before import", mountScene(func(t *testing.T, g gate, _ *lab.Stack, p *lab.Proxy) {
		g.atRequest(t, p, "P* /v1/auth/second/config")
	})},
	{"import", mountScene(func(_ *testing.T, g gate, s *lab.Stack, _ *lab.Proxy) { g.atCommand(s, "apply") })},
	{"rotation", tokenScene},
}

// By default, kill -9 is tried at each step, and each gentler interruption at one step. The backends are used in turn.
func TestAnInterruptedRepairLosesNothingAndIsFinishedByTheNext(t *testing.T) {
	t.Parallel()
	moto := lab.StartMoto(t)
	backends := []struct {
		name    string
		options func(t *testing.T, name string) []lab.Option
	}{
		{"local", func(*testing.T, string) []lab.Option { return nil }},
		// Each test has a separate server, because every lock of the pg backend briefly takes a database-wide lock.
		{"pg", func(t *testing.T, name string) []lab.Option {
			return []lab.Option{lab.StartPostgres(t).Backend(name)}
		}},
		{"s3", func(_ *testing.T, name string) []lab.Option {
			return []lab.Option{moto, moto.Backend(name, lab.S3Lockfile)}
		}},
	}
	for i, interruption := range interruptions {
		for j, step := range gatedSteps {
			for k, backend := range backends {
				killed, inTurn := interruption.exit == -1, (i+j)%len(backends) == k
				sampled := inTurn && (killed || i+j == len(gatedSteps))
				if !lab.Exhaustive() && !sampled {
					continue
				}
				t.Run(fmt.Sprintf("%s at %s on %s", interruption.name, step.name, backend.name), func(t *testing.T) {
					t.Parallel()
					g := newGate(t)
					s := step.scene(t, g, backend.options(t, fmt.Sprintf("state%d%d%d", i, j, k)))
					held, files := s.stack.State().Addresses(), s.stack.Snapshot()

					first := start(t, s.stack, "--fix")
					g.await(t)
					if err := interruption.do(first); err != nil {
						t.Fatal(err)
					}
					g.release(t)
					first.wantExit(t, interruption.exit)

					// Fix is not used, because its plans would only repeat the stricter plan below.
					s.stack.Run("--fix", "--format", "json").Report().Want(0)
					state := s.stack.State()
					for _, address := range held {
						if !state.Has(address) {
							t.Errorf("%s was lost from the state", address)
						}
					}
					// This plan takes the lock, so it also shows that no lock was left.
					for address, action := range s.stack.Plan("-lock=true").Changes {
						if action != "update" {
							t.Errorf("the next plan would %s %s", action, address)
						}
					}
					s.repaired(t)
					files.WantUnchanged(lab.LocalState...)
					wantNoScratch(t, s.stack)
				})
			}
		}
	}
}

func TestTheNextRunWaitsForAnOrphanedTerraform(t *testing.T) {
	t.Parallel()
	g := newGate(t)
	s := tokenScene(t, g, nil)
	first := start(t, s.stack, "--fix")
	g.await(t)
	if err := first.signal(syscall.SIGKILL); err != nil {
		t.Fatal(err)
	}
	first.wantExit(t, -1)

	second := start(t, s.stack, "--fix")
	lab.Eventually(t, "the next run to say that it waits", func() bool {
		return strings.Contains(second.text(), "left running")
	})
	g.release(t)
	second.wantExit(t, 0)
	s.stack.Run("history").WantExit(0).WantOutput("interrupted")
	s.repaired(t)
}

func TestTerraformGetsOneInterruptAndIsWaitedFor(t *testing.T) {
	t.Parallel()
	stack, _, _ := halfMade(t)
	g, signals := newGate(t), filepath.Join(t.TempDir(), "signals")
	stack.Intercept(fmt.Sprintf(`if [ "$1" = apply ]; then
  trap 'echo INT >>%[1]q' INT; trap 'echo other >>%[1]q' TERM HUP
  : >%[2]q; while [ ! -e %[3]q ] && [ -e %[2]q ]; do sleep 0.05; done
fi`, signals, g.reached, g.released))
	run := start(t, stack, "--fix")
	g.await(t)
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP} {
		if err := run.signal(signal); err != nil {
			t.Fatal(err)
		}
	}
	lab.Eventually(t, "Terraform to be interrupted", func() bool { return exists(signals) })
	if err := run.signal(syscall.SIGINT); err != nil {
		t.Fatal(err)
	}
	g.release(t)
	run.wantExit(t, 130)
	if got := stack.Read(signals); got != "INT\n" || !strings.Contains(run.text(), "waiting for Terraform") ||
		!stack.State().Has(lab.JWTMount) {
		t.Errorf("Terraform got the signals %q, and tfrepair said:\n%s", got, run.text())
	}
}

func TestASecondTfrepairStops(t *testing.T) {
	t.Parallel()
	stack, vault, proxy := halfMade(t)
	g := newGate(t)
	g.atRequest(t, proxy, "P* /v1/auth/*/config")
	first := start(t, stack, "--fix")
	g.await(t)
	stack.Run("--fix").WantExit(1).WantOutput("another tfrepair is repairing this root")
	g.release(t)
	first.wantExit(t, 0)
	if writes := proxy.Requests("P* /v1/auth/*/config"); len(writes) != 1 || !configured(vault) {
		t.Errorf("the config was written %d times", len(writes))
	}
}

func TestCheckRunsUnderALockThatStopsAFix(t *testing.T) {
	t.Parallel()
	// The pg backend's lock cannot be read, so only the probe can find it.
	postgres := lab.StartPostgres(t)
	stack, vault, _ := halfMade(t, postgres.Backend("locked"))
	g := newGate(t)
	stack.Write("slow.tf", fmt.Sprintf(`resource "null_resource" "slow" {
  provisioner "local-exec" { command = ": >'%s'; while [ ! -e '%s' ] && [ -e '%[1]s' ]; do sleep 0.05; done" }
}`, g.reached, g.released))
	holder := stack.TerraformCommand("apply", "-auto-approve", "-target=null_resource.slow")
	if err := holder.Start(); err != nil {
		t.Fatal(err)
	}
	g.await(t)

	stack.Check("--only", "vault-*").Want(2, orphan)
	if result := stack.Run("--fix").WantOutput("locked"); result.Exit == 0 || configured(vault) {
		t.Errorf("a fix ran under the lock: %s", result)
	}
	g.release(t)
	if err := holder.Wait(); err != nil {
		t.Fatal(err)
	}
	stack.Fix().Want(0).WantFixed(orphan, "finish")
}
