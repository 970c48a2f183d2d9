package lab

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"

	"tfrepair/internal/lab/tools"
)

// Postgres is a real PostgreSQL server whose superuser, postgres, needs no
// password. As an [Option] it sets the variables that the pg backend and the
// postgresql provider read.
type Postgres struct {
	URL  string // a connection string
	Port int

	t   T
	bin string
}

// StartPostgres starts a PostgreSQL server for this test alone.
func StartPostgres(t T) *Postgres {
	t.Helper()
	p := &Postgres{t: t, bin: filepath.Dir(Tool(t, tools.PostgreSQL))}
	data := filepath.Join(tempDir(t), "data")
	p.run(unprivileged(p.command("initdb", "--pgdata", data, "--username=postgres",
		"--auth=trust", "--no-sync", "--no-locale", "--encoding=UTF8")))
	// SIGQUIT is PostgreSQL's immediate shutdown, which still ends its children.
	p.Port = startServer(t, "ready to accept connections", syscall.SIGQUIT, func(port int) *exec.Cmd {
		return unprivileged(p.command("postgres", "-D", data, "-p", strconv.Itoa(port),
			"-h", "127.0.0.1", "-k", "", "-F",
			"-c", "shared_buffers=16MB", "-c", "dynamic_shared_memory_type=mmap"))
	}).port
	p.URL = p.url("postgres")
	return p
}

func (p *Postgres) url(database string) string {
	return "postgres://postgres@" + loopback(p.Port) + "/" + database + "?sslmode=disable"
}

// Database creates a database for a subtest. Parallel tests cannot keep their states in the same database, because the
// pg backend's locks apply to all its schemas.
func (p *Postgres) Database(t T, name string) *Postgres {
	t.Helper()
	view := *p
	view.t = t
	view.Query("CREATE DATABASE " + name)
	view.URL = p.url(name)
	return &view
}

func (p *Postgres) apply(s *Stack) {
	s.Setenv("PG_CONN_STR", p.URL)
	s.Setenv("PGHOST", "127.0.0.1")
	s.Setenv("PGPORT", strconv.Itoa(p.Port))
	s.Setenv("PGUSER", "postgres")
	s.Setenv("PGSSLMODE", "disable")
}

// Backend keeps a stack's state in this server, in a schema of that name.
func (p *Postgres) Backend(schema string) Option {
	return backend("pg", "conn_str    = "+strconv.Quote(p.URL), "schema_name = "+strconv.Quote(schema))
}

// Query runs SQL and returns its rows, one per line, with "|" between columns.
func (p *Postgres) Query(sql string) string {
	p.t.Helper()
	return p.run(p.command("psql", "--no-psqlrc", "--no-align", "--tuples-only", "--command", sql, p.URL))
}

func (p *Postgres) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(filepath.Join(p.bin, program), args...)
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "TZ=UTC"}
	return cmd
}

func (p *Postgres) run(cmd *exec.Cmd) string {
	p.t.Helper()
	return strings.TrimSpace(Exec(p.t, cmd).WantExit(0).Stdout)
}
