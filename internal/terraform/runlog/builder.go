package runlog

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

type action uint8

const (
	create action = iota + 1
	destroy
	importCommand // the import command; a plan prints other text for an import block
)

type status uint8

const (
	started status = iota + 1
	completed
	failed
	undone // created, and destroyed later in the same log
)

// An operation is the last status that the log shows for one action on one instance. Updates are not tracked, because
// they create no object and their errors include the address.
type operation struct {
	address string
	action  action
	status  status
	id      string
}

type operationKey struct {
	address string
	action  action
}

// A builder collects a Log within the size limits. It copies every string that it keeps, so that the rest of the line
// can be freed.
type builder struct {
	Log
	index  map[operationKey]int
	seen   map[[sha256.Size]byte]bool
	counts map[Severity]int
}

func newBuilder() *builder {
	return &builder{index: map[operationKey]int{}, seen: map[[sha256.Size]byte]bool{}, counts: map[Severity]int{}}
}

func (b *builder) omit(what string) {
	if !slices.Contains(b.omissions, what) {
		b.omissions = append(b.omissions, what)
	}
}

// appliedTo finds the instance in an "inconsistent result" error, which names it only in its text.
var appliedTo = regexp.MustCompile(`When applying changes to (` + addressPattern + `), provider `)

func (b *builder) addDiagnostic(d Diagnostic) {
	b.recognised = true
	d.Summary, d.Detail = keep(d.Summary, maxText), keep(d.Detail, maxText)
	if d.Address == "" && strings.HasPrefix(d.Summary, "Provider produced") {
		if m := appliedTo.FindStringSubmatch(d.Text()); m != nil {
			d.Address = normalAddress(m[1])
		}
	}
	d.Address, d.File = keep(d.Address, maxName), keep(strings.ReplaceAll(d.File, `\`, "/"), maxName)
	// Terragrunt prints each error twice.
	key := sha256.Sum256(fmt.Append(nil, d.Severity, 0, d.Address, 0, d.File, d.Line, d.Text()))
	switch {
	case b.seen[key]:
	case d.Severity == Warning && b.counts[Warning] == maxWarnings:
	case d.Severity == Error && b.counts[Error] == maxErrors:
		b.omit(fmt.Sprintf("errors after the first %d", maxErrors))
	default:
		b.seen[key] = true
		b.counts[d.Severity]++
		b.diagnostics = append(b.diagnostics, d)
	}
	if op := b.operation(d.Address, create); d.Severity == Error && op != nil && op.status == started {
		op.status = failed // human output has no event for this
	}
}

func (b *builder) operation(address string, a action) *operation {
	if i, ok := b.index[operationKey{address, a}]; ok {
		return &b.operations[i]
	}
	return nil
}

func (b *builder) addProgress(address string, a action, s status, id string) {
	b.recognised = true
	address = keep(address, maxName)
	op := b.operation(address, a)
	if op == nil {
		if len(b.operations) == maxOperations {
			b.omit(fmt.Sprintf("the progress of resources after the first %d", maxOperations))
			return
		}
		b.index[operationKey{address, a}] = len(b.operations)
		b.operations = append(b.operations, operation{address: address, action: a})
		op = &b.operations[len(b.operations)-1]
	}
	if op.status != started {
		op.id = "" // a later attempt, on another object
	}
	op.status = s
	if op.id == "" && len(id) <= maxName {
		op.id = keep(id, maxName)
	}
	// With create_before_destroy, the destroyed object is the old one, which has another ID.
	made := b.operation(address, create)
	if a == destroy && s == completed && made != nil && made.status == completed && made.id == op.id {
		made.status = undone
	}
}

// join adds what another part of the same run has collected.
func (b *builder) join(other *builder) {
	b.recognised = b.recognised || other.recognised
	for _, op := range other.operations {
		b.addProgress(op.address, op.action, op.status, op.id)
	}
	for _, d := range other.diagnostics {
		b.addDiagnostic(d)
	}
	for _, what := range other.omissions {
		b.omit(what)
	}
}

// aboutTheRun matches the errors that are about the run as a whole, not about a resource.
var aboutTheRun = regexp.MustCompile(`(?i)^(failed to (save|persist|serialize) state|` +
	`error (acquiring|releasing) the state lock|execution halted|operation cancel|panic: |the \S+ plugin crashed)`)

// finish adds addresses to delete errors, which Terraform logs without an address. It uses the unfinished delete whose
// ID the error quotes, or the only unfinished delete.
func (b *builder) finish() *Log {
	var deletes []operation
	for _, op := range b.operations {
		if op.action == destroy && op.status != completed && len(deletes) < maxErrors {
			deletes = append(deletes, op)
		}
	}
	for i, d := range b.diagnostics {
		if d.Severity != Error || d.Address != "" || d.File != "" || aboutTheRun.MatchString(d.Summary) {
			continue
		}
		candidates := deletes
		if len(deletes) > 1 {
			words := strings.FieldsFunc(d.Text(), func(r rune) bool { return strings.ContainsRune(` "'()`, r) })
			slices.Sort(words)
			candidates = slices.DeleteFunc(slices.Clone(deletes), func(op operation) bool {
				_, quoted := slices.BinarySearch(words, op.id)
				return !quoted
			})
		}
		if len(candidates) == 1 {
			b.diagnostics[i].Address = candidates[0].address
		}
	}
	log := b.Log
	return &log
}
