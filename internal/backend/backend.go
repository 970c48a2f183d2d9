// Package backend answers questions about where a state is kept, without running
// the engine: which place it is, whether the state exists, who has locked it, which versions
// of it are stored, and what the other workspaces hold.
// It only reads, and calls nothing until asked.
//
// Each kind of backend has a file. What one cannot answer is an UnsupportedError.
package backend

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	nethttp "net/http"
	"regexp"
	"time"

	"tfrepair/internal/attr"
	"tfrepair/internal/service/awsapi"
	"tfrepair/internal/service/gitlabapi"
	"tfrepair/internal/service/hcpapi"
)

// A Backend is the place of one workspace's state.
type Backend interface {
	// Identity tells the place from any other.
	Identity() Identity
	// Traits says how the engine behaves on this kind of backend.
	Traits() Traits
	// Exists reports whether a state is stored. Unlike `state pull`, which on some
	// backends saves an empty state where there is none, it never writes.
	Exists(context.Context) (bool, error)
	// Lock returns the state's lock, or nil if it is free, without taking it.
	Lock(context.Context) (*Lock, error)
	History
	Workspaces
	// Backup returns the copy that the engine itself keeps of the state before the
	// last run. It costs no call. If there is none, the error is fs.ErrNotExist.
	Backup() ([]byte, error)
}

// A Config is a backend as init recorded it, and the run that uses it.
type Config struct {
	Type      string
	Settings  attr.Value
	Dir       string // the root module
	Workspace string
	Getenv    func(string) string
	Environ   []string      // for a helper program that a login starts
	Engine    awsapi.Engine // decides how a backend logs in
	// Credentials has the tokens of the CLI configuration, for HCP Terraform.
	Credentials hcpapi.Credentials
	// Transport, if it is set, carries the requests of the HTTP clients in place of the network.
	Transport nethttp.RoundTripper
}

// New returns the backend of a configuration.
func New(config Config) Backend {
	base := general{config}
	switch config.Type {
	case "local":
		return local{base}
	case "s3":
		return s3{base}
	case "pg":
		return pg{base}
	case "gcs":
		return newGCS(base)
	case "azurerm":
		return newAzure(base)
	case "kubernetes":
		return newKubernetes(base)
	case "http":
		if gitlabapi.Serves(config.service()) {
			return newGitLab(http{base})
		}
		return http{base}
	case "remote", "cloud":
		return newRemote(base)
	default:
		return base
	}
}

// An Identity says where a state is.
type Identity struct {
	// ID tells the backend's place from any other's, whatever the workspace. Its
	// hash names a journal's directory, so a change to its text needs a FormerID.
	// It may hold a secret: hash it before use.
	ID string
	// FormerID is the ID that earlier releases gave these settings. It is set only
	// where that may have held a password, and serves only to find their journals.
	FormerID string
	// FromEnv adds what environment variables say of the place, and is "" if they
	// say nothing. It too may hold a secret.
	FromEnv string
	// StateFile is the workspace's state if that is a file, and otherwise "".
	StateFile string
}

// Traits are the ways in which the engine differs from one backend to the next.
type Traits struct {
	// LockOutlivesHolder is set if the lock stays when its holder dies. Only then
	// is there a reason for force-unlock.
	LockOutlivesHolder bool
	// WhyHolderLives says, where it does not, why a held lock has a live holder.
	// FindHolder says how to find that one, if there is a way.
	WhyHolderLives, FindHolder string
	// LockInfoIsCallers is set if the "Lock Info" in the engine's error may describe
	// the run that was refused, and not the lock's holder. LockIn allows for that.
	LockInfoIsCallers bool
	// holderID finds the holder's ID in the rest of that error, if it is there.
	holderID *regexp.Regexp
	// UnlockIgnoresID is set if force-unlock may release any lock, whatever ID it is given.
	UnlockIgnoresID bool
	// ReleaseByHand says how to find the holder and release its lock, where no ID tells one lock from the next.
	ReleaseByHand string
	// WithoutID says how to release a lock whose ID cannot be read.
	WithoutID string
	// ReadCreatesState is set if the engine, asked to read this workspace's state when
	// it does not exist, takes the lock and stores an empty one.
	ReadCreatesState bool
	// LogsInToAWS is set if the settings hold AWS credentials, as a provider's do.
	LogsInToAWS bool
}

// A Lock is the engine's record of who holds a state. Any field may be missing.
type Lock struct {
	ID, Operation, Who, Version string
	Created                     time.Time
	// PID is the holder's process, if it is known to run on this machine.
	PID int `json:"-"`
	// A Hosted backend adds the holder's Reason, the Run that is the holder, and Advice on
	// how the lock ends. Queues is set if runs wait for the lock, and do not fail on it.
	Reason, Run, Advice string `json:"-"`
	Queues              bool   `json:"-"`
}

func parseLock(record []byte) *Lock {
	var lock Lock
	_ = json.Unmarshal(record, &lock) // a record that cannot be read locks the state all the same
	return &lock
}

// An UnsupportedError is a question that tfrepair cannot put to a kind of
// backend. It says nothing about the answer, and is an errors.ErrUnsupported.
type UnsupportedError struct {
	Type     string
	Question string
}

func (e *UnsupportedError) Error() string {
	return fmt.Sprintf("tfrepair cannot %s on the %s backend", e.Question, e.Type)
}

func (e *UnsupportedError) Unwrap() error { return errors.ErrUnsupported }
