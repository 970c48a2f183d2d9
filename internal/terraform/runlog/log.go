// Package runlog reads the output of a Terraform plan or apply: a -json stream, or human-readable output as terminals,
// CI systems and wrappers save it. Every format gives the same Log. A log describes the past, so a caller must check
// that it is still true before acting on it.
package runlog

import (
	"bufio"
	"fmt"
	"io"
	"slices"

	"tfrepair/internal/lists"
)

// The limits that keep memory constant however long the log is.
const (
	MaxLine       = 1 << 20 // bytes; a longer line is skipped
	maxText       = 16 << 10
	maxErrors     = 1000
	maxWarnings   = 100
	maxOperations = 50_000
	maxName       = 1 << 10 // an address, an ID or a file name
)

// A Log is what one run reported. A nil Log is an empty one.
type Log struct {
	diagnostics []Diagnostic
	operations  []operation
	recognised  bool
	omissions   []string
}

// A Creation is an object that the run made.
type Creation struct {
	Address string
	ID      string // "" if the log shows none
}

// Read reads a log to its end. It fails only if the input cannot be read, or
// is not text.
func Read(r io.Reader) (*Log, error) { return ReadUnit(r, Unit{}) }

// ReadUnit is like Read, for one Terragrunt unit. It leaves out the output of other units.
func ReadUnit(r io.Reader, unit Unit) (*Log, error) {
	text, err := decode(r)
	if err != nil {
		return nil, err
	}
	var split lineSplitter
	sorter := newSorter(unit)
	lines := bufio.NewScanner(text)
	lines.Buffer(nil, MaxLine+2)
	lines.Split(split.next)
	for lines.Scan() {
		sorter.read(lines.Text())
	}
	if err := lines.Err(); err != nil {
		return nil, fmt.Errorf("reading the log: %w", err)
	}
	log := sorter.finish()
	if split.skipped {
		log.omit(fmt.Sprintf("lines longer than %d MiB", MaxLine>>20))
	}
	return log.finish(), nil
}

// Recognised reports whether the input contained any Terraform output.
func (l *Log) Recognised() bool { return l != nil && l.recognised }

// Omissions describes the parts of the log that were left out, for example because they exceed a limit.
func (l *Log) Omissions() []string {
	if l == nil {
		return nil
	}
	return slices.Clone(l.omissions)
}

// Diagnostics returns the errors and warnings in the order logged, without
// repeats. A crash is an error whose summary starts with "panic: ".
func (l *Log) Diagnostics() []Diagnostic {
	if l == nil {
		return nil
	}
	return slices.Clone(l.diagnostics)
}

// Errors returns the diagnostics that failed the run.
func (l *Log) Errors() []Diagnostic {
	return slices.DeleteFunc(l.Diagnostics(), func(d Diagnostic) bool { return d.Severity != Error })
}

// Creating returns the addresses that were still being created when the log ended. A killed run leaves such addresses
// and logs no error.
func (l *Log) Creating() []string {
	var addresses []string
	for _, op := range l.creates(started) {
		addresses = append(addresses, op.address)
	}
	return addresses
}

// Created returns the objects that the run created and did not destroy again.
func (l *Log) Created() []Creation {
	var created []Creation
	for _, op := range l.creates(completed) {
		created = append(created, Creation{op.address, op.id})
	}
	return created
}

// Importing returns the addresses that the import command was run for.
func (l *Log) Importing() []string {
	if l == nil {
		return nil
	}
	imports := lists.Where(l.operations, func(op operation) bool { return op.action == importCommand })
	return lists.Map(imports, func(op operation) string { return op.address })
}

func (l *Log) creates(s status) []operation {
	if l == nil {
		return nil
	}
	return lists.Where(l.operations, func(op operation) bool { return op.action == create && op.status == s })
}
