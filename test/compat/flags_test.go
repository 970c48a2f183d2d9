package compat_test

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"tfrepair/internal/lab"
)

// An option is a flag of one command.
type option struct {
	Shorthand  string   `json:"shorthand,omitempty"`
	Type       string   `json:"type"` // a key of samples, or "choice"
	Choices    []string `json:"choices,omitempty"`
	Default    string   `json:"default,omitempty"`
	Repeatable bool     `json:"repeatable,omitempty"`
}

// A command is named by its words, as in "check". The command with no words is tfrepair itself.
type command struct {
	Arguments []string          `json:"arguments,omitempty"` // the arguments that the shell completes
	Flags     map[string]option `json:"flags"`
}

// samples are valid values for a flag of each type. Every type except text refuses invalid values.
var samples = map[string][]string{
	"switch":   {"true", "false"},
	"count":    {"1", "30"},
	"duration": {"30s", "36h", "14d"},
	"text":     {"name=value, with [\"any\"] text*", nonsense},
}

const nonsense = "no such value"

var (
	flagLine    = regexp.MustCompile(`(?m)^ +(?:-(\w), )?--([\w-]+)( \S+)?  +(.*)$`)
	defaultNote = regexp.MustCompile(`\(default "?(.*?)"?\)$`)
)

// A prober asks the binary about its commands. With --help, it parses the flags and runs nothing.
type prober struct{ *lab.Stack }

func (p prober) run(command string, args ...string) lab.Result {
	return p.Run(slices.Concat(strings.Fields(command), args)...)
}

func (p prober) accepts(command, name string, values ...string) bool {
	var args []string
	for _, value := range values {
		args = append(args, "--"+name+"="+value)
	}
	return p.run(command, append(args, "--help")...).Exit == 0
}

// completions lists the words that the shell would offer after these.
func (p prober) completions(command string, args ...string) []string {
	var words []string
	for line := range strings.Lines(p.run("__complete "+command, append(args, "")...).WantExit(0).Stdout) {
		if word := strings.Fields(line)[0]; !strings.HasPrefix(word, ":") {
			words = append(words, word)
		}
	}
	return words
}

// listed returns the flags that a command's help lists.
func (p prober) listed(command string) map[string]option {
	flags := map[string]option{}
	for _, match := range flagLine.FindAllStringSubmatch(p.run(command, "--help").WantExit(0).Stdout, -1) {
		o := option{Shorthand: match[1], Repeatable: strings.Contains(match[4], "repeatable")}
		if match[3] == "" {
			o.Type = "switch"
		}
		if note := defaultNote.FindStringSubmatch(match[4]); note != nil {
			o.Default = note[1]
		}
		flags[match[2]] = o
	}
	return flags
}

// discover finds every command, and the type of each flag by the values that it takes.
func (p prober) discover() map[string]command {
	commands := map[string]command{}
	for _, name := range append(p.completions(""), "") {
		c := command{Flags: p.listed(name)}
		if name == "completion" {
			c.Arguments = p.completions(name)
		}
		for flag, o := range c.Flags {
			for _, kind := range []string{"text", "count", "duration"} {
				if o.Type == "" && p.accepts(name, flag, samples[kind]...) {
					o.Type = kind
				}
			}
			if o.Type == "" {
				o.Type, o.Choices = "choice", p.completions(name, "--"+flag)
			}
			c.Flags[flag] = o
		}
		commands[name] = c
	}
	return commands
}

// All flags are checked in one test, because the checks share a fixture that must be recorded once.
func TestNoCommandOrFlagIsGone(t *testing.T) {
	t.Parallel()
	top := prober{lab.NewStack(t)}
	commands := released(t, "commands.json", top.discover)
	names := append(top.completions(""), "")
	repeatable := map[string]bool{}
	for name, c := range commands {
		for flag, o := range c.Flags {
			if o.Repeatable {
				repeatable[flag] = true
			}
		}
		t.Run("tfrepair "+name, func(t *testing.T) {
			t.Parallel()
			if !slices.Contains(names, name) {
				t.Fatalf("the commands are now %q", names)
			}
			wantCommand(t, prober{top.For(t)}, name, c)
		})
	}
	t.Run("repeatable", func(t *testing.T) {
		t.Parallel()
		wantRepeatable(t, slices.Sorted(maps.Keys(repeatable)))
	})
}

func wantCommand(t *testing.T, p prober, name string, c command) {
	for _, argument := range c.Arguments {
		p.run(name, argument).WantExit(0)
	}
	listed := p.listed(name)
	for flag, was := range c.Flags {
		now, exists := listed[flag]
		values := slices.Concat(samples[was.Type], was.Choices)
		switch {
		case !exists:
			t.Errorf("--%s is gone", flag)
		case was.Shorthand != "" && now.Shorthand != was.Shorthand:
			t.Errorf("--%s is no longer -%s", flag, was.Shorthand)
		case (now.Type == "switch") != (was.Type == "switch"):
			t.Errorf("--%s was a %s, and has gained or lost its value", flag, was.Type)
		case was.Default != "" && now.Default != was.Default:
			t.Errorf("the default of --%s was %q and is %q", flag, was.Default, now.Default)
		case !p.accepts(name, flag, values...):
			t.Errorf("--%s no longer takes each of %q", flag, values)
		case was.Type != "text" && p.accepts(name, flag, nonsense):
			t.Errorf("--%s was a %s, and now takes any text", flag, was.Type)
		}
	}
}

// wantRepeatable gives each flag twice, with one dash as Terraform's users do, and
// looks for the effect of both values.
func wantRepeatable(t *testing.T, flags []string) {
	const object, tainted = "terraform_data.", "resource-tainted:terraform_data."
	s := lab.NewStack(t, lab.NoInit, lab.Files{
		"main.tf": backendBlock("local", "") + objects("a", "b", "c", "d", "e", "untargeted") +
			"variable \"v1\" {}\nvariable \"v2\" {}\nvariable \"f1\" {}\nvariable \"f2\" {}\n",
		"1.tfvars": "f1 = 1", "2.tfvars": "f2 = 2",
	})
	// The plan needs all four variables, and the state is found only with both backend settings.
	given := map[string][]string{
		"var":            {"v1=1", "v2=2"},
		"var-file":       {"1.tfvars", "2.tfvars"},
		"backend-config": {"path=elsewhere.tfstate", "workspace_dir=spaces"},
		"target":         {object + "a", object + "b", object + "c", object + "d", object + "e"},
		"only":           {tainted + "a", tainted + "b", tainted + "c", tainted + "d", tainted + "untargeted"},
		"ignore":         {tainted + "c", tainted + "d"},
	}
	args := func(flags ...string) []string {
		var args []string
		for _, flag := range flags {
			if len(given[flag]) < 2 {
				t.Fatalf("--%s was repeatable, and this test does not repeat it", flag)
			}
			for _, value := range given[flag] {
				args = append(args, "-"+flag+"="+value)
			}
		}
		return args
	}
	s.Init(args("backend-config")...)
	s.Apply(args("var", "var-file")...)
	s.Replace("elsewhere.tfstate", `"schema_version"`, `"status": "tainted", "schema_version"`)

	report := s.Check(args(flags...)...).Want(0, tainted+"a", tainted+"b")
	if pending := report.Roots[0].Pending; pending == nil || pending.Destroy != len(given["target"]) {
		t.Errorf("want each target replaced, and nothing else, in\n%s", report)
	}
}
