// Package backend answers questions about where a state is kept, without running
// the engine: which location it is, whether the state exists, who has locked it, which versions
// of it are stored, and what the other workspaces hold.
// It only reads, and makes no request until a method is called.
//
// Each kind of backend has a file. A question that a backend cannot answer gives an UnsupportedError.
package backend

import (
	"context"
	"errors"
	"fmt"
	nethttp "net/http"
	"regexp"

	"tfrepair/internal/attr"
	"tfrepair/internal/service/awsapi"
	"tfrepair/internal/service/gitlabapi"
	"tfrepair/internal/service/hcpapi"
)

// A Backend is the location of one workspace's state.
type Backend interface {
	// Identity distinguishes this location from any other.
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
	// last run. It makes no request. If there is none, the error is fs.ErrNotExist.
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
	// ID identifies the backend's location, and is the same for every workspace. Its
	// hash names a journal's directory, so a change to its text needs a FormerID.
	// It may hold a secret: hash it before use.
	ID string
	// FormerID is the ID that earlier releases gave these settings. It is set only if that ID may have
	// contained a password. It is used only to find the journals of those releases.
	FormerID string
	// FromEnv is the part of the location that environment variables set, or "". It too may hold a secret.
	FromEnv string
	// StateFile is the workspace's state if that is a file, and otherwise "".
	StateFile string
}

// Traits are the ways in which the engine differs from one backend to the next.
type Traits struct {
	// LockOutlivesHolder is set if the lock stays when its holder dies. Only then
	// is there a reason for force-unlock.
	LockOutlivesHolder bool
	// WhyHolderLives is for the other backends. It says why the holder of a lock must still be running.
	// FindHolder says how to find that holder, if there is a way.
	WhyHolderLives, FindHolder string
	// LockInfoIsCallers is set if the "Lock Info" in the engine's error may describe
	// the run that was refused, and not the lock's holder. LockIn allows for that.
	LockInfoIsCallers bool
	// holderID finds the holder's ID in the rest of that error, if it is there.
	holderID *regexp.Regexp
	// UnlockIgnoresID is set if force-unlock may release any lock, whatever ID it is given.
	UnlockIgnoresID bool
	// ReleaseByHand says how to find the holder and release its lock, on a backend where every lock has the same ID.
	ReleaseByHand string
	// WithoutID says how to release a lock whose ID cannot be read.
	WithoutID string
	// ReadCreatesState is set if the engine, asked to read this workspace's state when
	// it does not exist, takes the lock and stores an empty one.
	ReadCreatesState bool
	// LogsInToAWS is set if the settings hold AWS credentials, as a provider's settings do.
	LogsInToAWS bool
}

// An UnsupportedError means that tfrepair cannot ask this kind of backend a question. The answer is then
// unknown. The error wraps errors.ErrUnsupported.
type UnsupportedError struct {
	Type     string
	Question string
}

func (e *UnsupportedError) Error() string {
	return fmt.Sprintf("tfrepair cannot %s on the %s backend", e.Question, e.Type)
}

func (e *UnsupportedError) Unwrap() error { return errors.ErrUnsupported }
