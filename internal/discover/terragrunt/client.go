package terragrunt

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"tfrepair/internal/disk"
	"tfrepair/internal/refusal"
	"tfrepair/internal/secret"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/runner"
)

// ErrNotInstalled means that there is no terragrunt to ask.
const ErrNotInstalled refusal.Reason = "terragrunt is not on PATH"

const program = "terragrunt"

// ProbeCommand is the hidden command of tfrepair that calls Probe.
const ProbeCommand = "__terragrunt-probe"

const (
	// nestedVariable is set for the Terragrunt that tfrepair runs, and so for its hooks.
	nestedVariable = "TFREPAIR_ASKING_TERRAGRUNT"
	// probeMark starts the probe's line, so that it can be found among the output of hooks.
	probeMark = "\ntfrepair-probe "
)

// Nested reports whether this process is a hook of a Terragrunt that tfrepair
// started. It must then do nothing, or tfrepair and Terragrunt would start each other for ever.
func Nested() bool { return os.Getenv(nestedVariable) != "" }

// A setting is where, and in what environment, Terragrunt runs a command.
type setting struct {
	Dir string
	Env terraform.Env
}

// Probe prints the directory and the environment that Terragrunt gave this process. The tfrepair that started
// Terragrunt reads them.
func Probe(w io.Writer) error {
	dir, err := os.Getwd()
	if err != nil {
		return err
	}
	if !Nested() {
		return errors.New(ProbeCommand + " is only for tfrepair's own use")
	}
	env := terraform.Env(os.Environ()).Without(nestedVariable + "=")
	data, _ := json.Marshal(setting{dir, env}) // strings always encode
	_, err = fmt.Fprintf(w, "%s%s\n", probeMark, data)
	return err
}

// A client runs Terragrunt in one unit.
type client struct {
	binary, dir string
	engine      string // "" to leave the choice to Terragrunt
	env         terraform.Env
}

func newClient(binary, dir string, opts runner.Options) client {
	// With the first two variables, Terragrunt would create a missing backend. The other variables would make
	// it run another unit, or hide the warning about mock outputs.
	env := opts.Env.Without("TG_BACKEND_BOOTSTRAP=", "TG_NON_INTERACTIVE=", "TG_ALL=", "TG_WORKING_DIR=",
		"TG_LOG_DISABLE=", "TG_LOG_CUSTOM_FORMAT=")
	r := client{binary, dir, cmp.Or(opts.Binary, opts.Env.Get("TG_CTX_TF_PATH")), append(env, nestedVariable+"=1")}
	if strings.ContainsAny(r.engine, `/\`) {
		r.engine, _ = filepath.Abs(r.engine) // this cannot fail where the unit was found
	}
	if r.engine != "" {
		r.env = append(r.env, "TG_TF_PATH="+r.engine)
	}
	return r
}

func (r client) render(ctx context.Context) (*rendered, error) {
	stdout, log, err := r.run(ctx, "render", "--json")
	if err != nil {
		return nil, err
	}
	config := &rendered{mocked: strings.Contains(log, "mock outputs provided")}
	if err := decodeLast(stdout, config); err != nil {
		return nil, fmt.Errorf("reading the output of `terragrunt render`: %w", err)
	}
	return config, nil
}

func (r client) prepare(ctx context.Context) (found setting, err error) {
	self, err := os.Executable()
	if err != nil {
		return found, err
	}
	stdout, _, err := r.run(ctx, "exec", "--in-download-dir", "--", self, ProbeCommand)
	if err != nil {
		return found, err
	}
	_, answer, _ := bytes.Cut(stdout, []byte(probeMark))
	if json.NewDecoder(bytes.NewReader(answer)).Decode(&found) != nil {
		return found, errors.New("`terragrunt exec` did not pass on the output of its command")
	}
	return found, nil
}

// unitEngine returns the binary that Terragrunt runs for the unit. A variable overrides the unit's terraform_binary.
// `info print` knows the variables and the default, but ignores the unit's setting.
func (r client) unitEngine(ctx context.Context, config *rendered) (string, error) {
	answer := struct {
		Binary string `json:"terraform_binary"`
	}{config.Binary}
	if answer.Binary == "" || r.env.Get("TG_TF_PATH") != "" || r.env.Get("TERRAGRUNT_TFPATH") != "" {
		stdout, _, err := r.run(ctx, "info", "print")
		if err != nil {
			return "", err
		}
		if err := decodeLast(stdout, &answer); err != nil {
			return "", fmt.Errorf("reading the output of `terragrunt info print`: %w", err)
		}
	}
	if strings.ContainsAny(answer.Binary, `/\`) {
		return disk.Resolve(r.dir, answer.Binary), nil
	}
	return answer.Binary, nil
}

// decodeLast skips what run_cmd has printed before Terragrunt's own document.
func decodeLast(output []byte, into any) error {
	return json.NewDecoder(bytes.NewReader(output[bytes.LastIndex(output, []byte("\n{"))+1:])).Decode(into)
}

// stopGrace is how long Terragrunt has to stop, with the init that it may be running.
const stopGrace = 30 * time.Second

// run gives Terragrunt no stdin, so Terragrunt fails if it asks a question.
func (r client) run(ctx context.Context, args ...string) (stdout []byte, log string, err error) {
	cmd := exec.CommandContext(ctx, r.binary, args...)
	cmd.Dir = r.dir
	cmd.Env = slices.Concat(r.env, []string{
		"PWD=" + r.dir, "TG_LOG_FORMAT=json", "TG_LOG_LEVEL=warn", "TG_NO_COLOR=true",
	})
	cmd.Cancel, cmd.WaitDelay = func() error { return cmd.Process.Signal(os.Interrupt) }, stopGrace
	var stderr strings.Builder
	cmd.Stderr = &stderr
	stdout, err = cmd.Output()
	switch {
	case errors.Is(err, exec.ErrNotFound):
		err = ErrNotInstalled.Errorf(
			"this is a Terragrunt unit, but terragrunt is not on PATH; tfrepair needs it to get the unit's inputs")
	case err != nil:
		err = fmt.Errorf("`terragrunt %s` failed: %s\ntfrepair needs Terragrunt to get this unit's inputs. "+
			"Correct that error, and run tfrepair again", args[0], cmp.Or(loggedErrors(stderr.String()), err.Error()))
	}
	return stdout, stderr.String(), err
}

const maxErrorLines = 12

// quotedSource matches a diagnostic's excerpt of a file and the values in it,
// either of which may be a secret that the masker does not know yet.
var quotedSource = regexp.MustCompile(`^[│ ]*(\d+:|with \S+ as )`)

// loggedErrors returns the errors in Terragrunt's log.
func loggedErrors(log string) string {
	var lines []string
	for line := range strings.Lines(log) {
		entry := struct{ Level, Msg string }{}
		if json.Unmarshal([]byte(line), &entry) != nil {
			entry.Level, entry.Msg = "error", line
		}
		if entry.Level != "error" && entry.Level != "stderr" {
			continue
		}
		for text := range strings.Lines(secret.Clean(entry.Msg)) {
			text = strings.Trim(text, "│╷╵ \t\n")
			if text != "" && !quotedSource.MatchString(text) && !slices.Contains(lines, text) {
				lines = append(lines, text)
			}
		}
	}
	return strings.Join(lines[:min(len(lines), maxErrorLines)], "\n  ")
}
