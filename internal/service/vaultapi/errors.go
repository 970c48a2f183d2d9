package vaultapi

import (
	"errors"
	"net/http"
	"regexp"
	"strings"
)

// The kinds of failure, for errors.Is.
var (
	ErrUnknownSetting   = errors.New("a provider setting is known only after apply")
	ErrUnknownData      = errors.New("the data to write is known only after apply")
	ErrBadSetting       = errors.New("a provider setting is missing or cannot be used")
	ErrLoginUnsupported = errors.New("the provider's login cannot be reproduced")
	ErrLoginRefused     = errors.New("the provider's login was refused")
	ErrNoToken          = errors.New("no token")
	ErrInvalidToken     = errors.New("the token is expired, revoked or mistyped")
	ErrDenied           = errors.New("permission denied")
	ErrSealed           = errors.New("the server is sealed")
	ErrUnreachable      = errors.New("the server cannot be reached")
	ErrMountChanged     = errors.New("the mount is not the one that was examined")
)

// An Error is a failure to get an answer from Vault, in one readable line.
type Error struct {
	Kind    error  // one of the Err variables, or nil
	Address string // the server; "" if even that is not known
	Request string // in the form of a vault command: "read sys/mounts"
	Status  int    // the HTTP status; 0 if there was no response
	Reason  string // Vault's own words where it gave any

	absent    bool // Vault looked, and there is nothing at the path
	transient bool // asking again may help
}

func (e *Error) Error() string {
	if e.Request == "" {
		return e.Reason
	}
	return e.Request + ": " + e.Reason
}

// Unwrap returns the error's kind.
func (e *Error) Unwrap() error { return e.Kind }

func (c *Client) failure(kind error, reason string) *Error {
	return &Error{Kind: kind, Address: c.address, Reason: oneLine(reason)}
}

// refusal classifies a response that is not a success.
func (c *Client) refusal(status int, reason string) *Error {
	e := c.failure(nil, reason)
	e.Status = status
	switch {
	case status == http.StatusForbidden && strings.Contains(reason, "invalid token"):
		e.Kind = ErrInvalidToken
	case status == http.StatusForbidden:
		e.Kind = ErrDenied
	case status == http.StatusServiceUnavailable && strings.Contains(reason, "Vault is sealed"):
		e.Kind = ErrSealed
	case status >= http.StatusBadGateway && status <= http.StatusGatewayTimeout:
		e.Kind, e.transient = ErrUnreachable, true
	case status == http.StatusInternalServerError, status == http.StatusTooManyRequests,
		status == http.StatusPreconditionFailed:
		e.transient = true
	}
	if e.Reason == "" {
		e.Reason = strings.ToLower(http.StatusText(status))
	}
	return e
}

func isAbsent(err error) bool {
	e, ok := errors.AsType[*Error](err)
	return ok && e.absent
}

// says reports whether err is a response from Vault that contains the phrase.
func says(err error, phrase string) bool {
	e, ok := errors.AsType[*Error](err)
	return ok && e.Status != 0 && strings.Contains(e.Reason, phrase)
}

var (
	listHeading = regexp.MustCompile(`\d+ errors? occurred:\s*\* `)
	listBullet  = regexp.MustCompile(`\s*\n\s*\* `)
)

// oneLine flattens the bulleted lists in which Vault gives its reasons.
func oneLine(text string) string {
	const maxRunes = 400 // a proxy may answer with a whole web page
	text = listBullet.ReplaceAllString(listHeading.ReplaceAllString(text, ""), "; ")
	runes := []rune(strings.Join(strings.Fields(text), " "))
	if len(runes) > maxRunes {
		runes = append(runes[:maxRunes], '…')
	}
	return string(runes)
}
