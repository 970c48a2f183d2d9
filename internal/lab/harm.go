package lab

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"tfrepair/internal/lab/observer"
)

// watchForHarm plans each root that tfrepair would work on with these arguments. The function that it returns plans
// them again after the repair, and fails the test if a plan has a new delete or replace that the report did not
// declare.
//
// The first plan must be made before the repair, because a repair also changes servers.
func (s *Stack) watchForHarm(args []string) func(Report) {
	s.t.Helper()
	subjects := s.subjects(args)
	before := make([]outlook, len(subjects))
	for i, subject := range subjects {
		before[i] = subject.baseline()
	}
	return func(report Report) {
		s.t.Helper()
		if !report.wrote() {
			return
		}
		// Every root is planned, because an edit to a shared module also affects roots that had no finding.
		for i, subject := range subjects {
			if !before[i].complete && len(before[i].destroys) == 0 {
				continue
			}
			gained := slices.DeleteFunc(subject.nextPlan().gainedOver(before[i]), report.declares)
			if len(gained) > 0 {
				s.t.Fatalf("the repair added a delete or replace of %q to the next plan of %s:\n%s",
					gained, subject.stack.Dir, report.Result)
			}
		}
	}
}

// An outlook is what a plan would destroy.
type outlook struct {
	// destroys counts the deletes and replaces at each address that the plan
	// changes. There can be several, since deposed objects share an address.
	destroys map[string]int
	// complete is false for a failed plan, which says nothing about the other addresses.
	complete bool
}

func (f outlook) gainedOver(before outlook) []string {
	var gained []string
	for _, address := range slices.Sorted(maps.Keys(f.destroys)) {
		was, planned := before.destroys[address]
		if f.destroys[address] > was && (planned || before.complete) {
			gained = append(gained, address)
		}
	}
	return gained
}

// baseline returns the outlook before a repair. Many faults make the plan fail only during the refresh, and a plan
// without a refresh still shows what the configuration would destroy.
func (s subject) baseline() outlook {
	if !s.workspaceExists() {
		return outlook{}
	}
	refreshed := s.nextPlan()
	if refreshed.complete {
		return refreshed
	}
	stored := s.nextPlan("-refresh=false")
	for address, count := range refreshed.destroys {
		stored.destroys[address] = max(stored.destroys[address], count)
	}
	return stored
}

// nextPlan takes no lock, so that it works while the state is locked. It overrides the arguments in TF_CLI_ARGS that
// would hide a change or write a file.
func (s subject) nextPlan(more ...string) outlook {
	plan := []string{"plan", "-json", "-input=false", "-lock=false", "-refresh=true", "-out="}
	stream, passed := s.stack.observe(slices.Concat(plan, s.planArgs, more)...)
	f := outlook{map[string]int{}, passed}
	for line := range strings.Lines(stream) {
		var event planEvent
		if json.Unmarshal([]byte(line), &event) != nil || event.Type != "planned_change" {
			continue
		}
		count := f.destroys[event.Change.Resource.Addr]
		if destructive(event.Change.Action) {
			count++
		}
		f.destroys[event.Change.Resource.Addr] = count
	}
	return f
}

func destructive(action string) bool { return action == "delete" || action == "replace" }

// workspaceExists keeps a plan from creating a workspace that a test misspells on purpose.
func (s subject) workspaceExists() bool {
	name := s.stack.Getenv("TF_WORKSPACE")
	if name == "" || name == "default" {
		return true
	}
	listed, _ := s.stack.With(Env{"TF_WORKSPACE": "default"}).observe("workspace", "list")
	return slices.Contains(strings.Fields(listed), name)
}

// observe runs the engine so that it bypasses the test's logs, hooks and injected faults.
func (s *Stack) observe(args ...string) (stdout string, passed bool) {
	s.t.Helper()
	quiet := s.With(Env{"TMPDIR": tempDir(s.t), "TF_LOG": "", "TF_LOG_PATH": ""})
	cmd := quiet.TerraformCommand(args...)
	var output strings.Builder
	cmd.Stdout = &output
	tether(cmd)
	err := observer.Run(cmd)
	if cmd.ProcessState == nil {
		check(s.t, fmt.Errorf("the lab's plan did not start: %w", err))
	}
	return output.String(), err == nil
}

func (r Report) wrote() bool {
	return slices.ContainsFunc(r.Findings(), func(f Finding) bool { return f.Applied != nil || f.Status == "failed" })
}

// declares reports whether a fix that ran listed the object's destruction as exposed, or was reported as failed because
// it destroys the object. The count of pending changes is not a declaration, because a harmful repair raises it too.
func (r Report) declares(address string) bool {
	for _, f := range r.Findings() {
		if f.Status == "failed" && mentions(f.Reason, address) && destruction.MatchString(f.Reason) {
			return true
		}
		if f.Applied != nil && slices.ContainsFunc(f.Applied.Exposed, func(c Change) bool {
			return c.Subject == address && destructive(c.Action)
		}) {
			return true
		}
	}
	return false
}

var destruction = regexp.MustCompile(`(?i)delet|replac|destr`)

// mentions reports whether the text contains the address. A longer address that begins or ends with it does not count.
func mentions(text, address string) bool {
	for _, mark := range []string{",", ";", ":", ". ", "`", "(", ")", "\n"} {
		text, address = strings.ReplaceAll(text+" ", mark, " "), strings.ReplaceAll(address, mark, " ")
	}
	return strings.Contains(" "+text, " "+address+" ")
}
