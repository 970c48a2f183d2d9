package state_test

import (
	"bufio"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strconv"
	"strings"
	"sync"
	"testing"

	"tfrepair/internal/lab"
)

const lockID = "state-locked:default"

// A holder is an apply that has taken the lock and is waiting for approval.
type holder struct {
	pid  int
	kill func()
}

func holdLock(t *testing.T, s *lab.Stack) holder {
	t.Helper()
	cmd := s.With(lab.Env{"TF_INPUT": ""}).TerraformCommand("apply", "-no-color")
	if _, err := cmd.StdinPipe(); err != nil {
		t.Fatal(err)
	}
	stdout, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	for lines := bufio.NewScanner(stdout); lines.Scan(); {
		if strings.Contains(lines.Text(), "Only 'yes' will be accepted") {
			return holder{cmd.Process.Pid, func() {
				_ = cmd.Process.Kill()
				_ = cmd.Wait() // it reports the signal
			}}
		}
	}
	t.Fatal("the apply never asked for approval")
	return holder{}
}

// taintedStack has a finding besides any lock, and a change for an apply to offer.
func taintedStack(t *testing.T, options ...lab.Option) *lab.Stack {
	t.Helper()
	s := lab.NewStack(t, append(options, lab.Main(objects("a")))...)
	s.Apply()
	s.Terraform("taint", "terraform_data.a").WantExit(0)
	return s
}

const taint = "resource-tainted:terraform_data.a"

func logRefusal(s *lab.Stack) { s.Write("run.log", s.Terraform("plan").WantExit(1).Output()) }

func TestLocalLock(t *testing.T) {
	t.Parallel()
	s := taintedStack(t)
	apply := holdLock(t, s)
	logRefusal(s)
	host, _ := os.Hostname()
	finding := s.Check().Want(2, lockID, taint).Finding(lockID)
	wantNoFix(t, finding)
	lab.WantSaid(t, finding, "The holder is still running", "@"+host+" since ",
		"process "+strconv.Itoa(apply.pid), "taken for apply")
	s.Run("--fix", "--allow", "review").WantExit(2)
	lab.WantEqual(t, "the taint", s.State().Instances["terraform_data.a"].Tainted, true)

	apply.kill()
	lab.WantEqual(t, "the leftover record's presence", s.Exists(".terraform.tfstate.lock.info"), true)
	s.Check("--log", "run.log").Want(0, taint)
}

func TestPostgresLock(t *testing.T) {
	t.Parallel()
	pg := lab.StartPostgres(t)
	s := taintedStack(t, pg, pg.Backend("locks"))
	apply := holdLock(t, s)
	defer apply.kill()
	logRefusal(s)
	finding := s.Check("--log", "run.log").Want(2, lockID, taint).Finding(lockID)
	wantNoFix(t, finding)
	lab.WantSaid(t, finding, "the holder is still running", "locked by another run")
	_, query, _ := strings.Cut(string(finding.Advice), "To find it: ")
	lab.WantEqual(t, "the number of holders that the query finds", strings.Count(pg.Query(query), "postgres"), 1)

	s.Run("--fix", "--allow", "review").WantOutput("the state is locked")
	lab.WantEqual(t, "the taint", s.State().Instances["terraform_data.a"].Tainted, true)
}

func TestOnMoto(t *testing.T) {
	t.Parallel()
	moto := lab.StartMoto(t)
	for name, test := range map[string]func(*testing.T, *lab.Moto){
		"lock file":    func(t *testing.T, moto *lab.Moto) { testS3Lock(t, moto, "lockfile", lab.S3Lockfile) },
		"lock table":   func(t *testing.T, moto *lab.Moto) { testS3Lock(t, moto, "table", lab.S3DynamoDB) },
		"denied lock":  testDeniedLock,
		"aws drift":    testAWSDrift,
		"lost write":   testLostWrite,
		"wrong digest": testWrongDigest,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, moto)
		})
	}
}

func testS3Lock(t *testing.T, moto *lab.Moto, bucket string, locking lab.S3Locking) {
	proxy := moto.Proxy()
	s := lab.NewStack(t, lab.Main(objects("a")), proxy, moto.Backend(bucket, locking))
	s.Terraform("workspace", "new", "prod").WantExit(0)
	const id = "state-locked:prod"
	apply := holdLock(t, s)
	if _, err := os.Stat("/proc/self/cwd"); err == nil {
		wantNoFix(t, s.Check().Want(2, id).Finding(id))
	}
	apply.kill()

	proxy.Clear()
	s.Fix("--allow", "review").Want(2, id).WantOffer(id, "unlock", "destructive")
	for _, request := range proxy.Writes() {
		if !strings.HasSuffix(request.Header.Get("X-Amz-Target"), ".GetItem") {
			t.Errorf("looking at the lock sent %s", request)
		}
	}
	s.Run("--fix", "--allow", "destructive", "--only", id).WantExit(0).WantOutput("objects that are not in the state", "--adopt")
	s.Apply()
}

func testDeniedLock(t *testing.T, moto *lab.Moto) {
	proxy := moto.Proxy()
	s := lab.NewStack(t, lab.Main(objects("a")), proxy, moto.Backend("denied", lab.S3Lockfile))
	proxy.Fail("GET *.tflock", lab.Fault{Status: 403, Body: "<Error><Code>AccessDenied</Code></Error>"})
	finding := s.Check().Finding("unchecked:state-lock")
	lab.WantEqual(t, "the severity", finding.Severity, "info")
	lab.WantSaid(t, finding, "s3:GetObject")
}

// A lockServer is an http backend that, as many do, releases its lock for anyone who asks.
type lockServer struct {
	mutex  sync.Mutex
	record string
}

func (l *lockServer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	switch {
	case r.Method == "LOCK" && l.record != "":
		w.WriteHeader(http.StatusLocked)
		_, _ = io.WriteString(w, l.record)
	case r.Method == "LOCK":
		record, _ := io.ReadAll(r.Body)
		l.record = string(record)
	case r.Method == "UNLOCK":
		l.record = ""
	default:
		w.WriteHeader(http.StatusNotFound)
	}
}

// swap gives the lock to another holder, and returns the record of the previous holder.
func (l *lockServer) swap(record string) string {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.record, record = record, l.record
	return record
}

func httpStack(t *testing.T, engine lab.Engine) (*lab.Stack, *lockServer) {
	t.Helper()
	locks := &lockServer{}
	server := httptest.NewServer(locks)
	t.Cleanup(server.Close)
	return lab.NewStack(t, engine, lab.Main(objects("a")+"terraform {\n  backend \"http\" {}\n}\n"),
		lab.Env{
			"TF_HTTP_ADDRESS": server.URL, "TF_HTTP_LOCK_ADDRESS": server.URL, "TF_HTTP_UNLOCK_ADDRESS": server.URL,
		}), locks
}

// The http backend represents the backends whose lock stays after its holder dies, and is known only from a log.
func TestLoggedLock(t *testing.T) {
	t.Parallel()
	s, _ := httpStack(t, lab.Current)
	holdLock(t, s).kill()
	logRefusal(s)
	s.Fix("--log", "run.log", "--allow", "destructive", "--only", lockID).Want(0).WantFixed(lockID, "unlock")
	s.WantPlan(lab.Changes{"terraform_data.a": "create"})
}

func TestOnlyTheLoggedLockIsReleased(t *testing.T) {
	t.Parallel()
	const alice, bob = `{"ID":"alices-lock","Who":"alice@ci"}`, `{"ID":"bobs-lock","Who":"bob@ci"}`
	unlock := []string{"--log", "run.log", "--allow", "destructive", "--only", lockID}
	for _, engine := range []lab.Engine{lab.Current, lab.Old, lab.OpenTofu} {
		t.Run(engine.String(), func(t *testing.T) {
			t.Parallel()
			s, locks := httpStack(t, engine)
			locks.swap(alice)
			logRefusal(s)

			locks.swap(bob)
			host, _ := os.Hostname()
			report := s.Fix(unlock...)
			report.WantOutput("force-unlock alices-lock", "bobs-lock").WantNoOutput("@" + host)
			lab.WantEqual(t, "the status", report.Finding(lockID).Status, "failed")
			lab.WantEqual(t, "the lock", locks.swap(alice), bob)

			s.Fix(unlock...).Want(0).WantFixed(lockID, "unlock")
			lab.WantEqual(t, "the lock", locks.swap(""), "")
		})
	}
}
