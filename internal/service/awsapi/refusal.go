package awsapi

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"regexp"
	"strings"

	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/credentials/processcreds"
	"github.com/aws/aws-sdk-go-v2/credentials/ssocreds"
	"github.com/aws/smithy-go"
)

// The reasons for a Refusal, to be tested with errors.Is.
var (
	ErrDenied   = errors.New("permission denied")
	ErrNotFound = errors.New("not found")
	// ErrNotReady is the data plane's answer for a store that was deleted, or
	// is still being provisioned.
	ErrNotReady = errors.New("the store is deleted or not ready")
	// ErrTokenUnusable is the data plane's answer to credentials that it cannot
	// verify with SigV4A, such as a session token from the global STS endpoint.
	ErrTokenUnusable = errors.New("the data plane cannot use these credentials")
	ErrUnreachable   = errors.New("no answer")
	ErrFailed        = errors.New("the call failed")

	ErrNoCredentials      = errors.New("no AWS credentials were found")
	ErrCredentialsExpired = errors.New("the AWS credentials have expired")
	ErrCredentialsInvalid = errors.New("the AWS credentials are not valid")
	ErrRoleRefused        = errors.New("the role cannot be assumed")
	// ErrAccountForbidden means that the credentials work, and that
	// allowed_account_ids or forbidden_account_ids rules their account out.
	ErrAccountForbidden = errors.New("the configuration does not allow this AWS account")
)

// A Refusal is the error of a call that gave no usable answer.
type Refusal struct { //nolint:errname // callers treat it as an answer, and read its fields
	Reason    error  // one of the Err values
	Action    string // the IAM action; "" if logging in failed
	Code      string // AWS's error code, if it answered
	Message   string
	Principal string // who was denied, if AWS said
	Host      string // the host that did not answer, with ErrUnreachable
}

func (r *Refusal) Error() string {
	parts := []string{r.Reason.Error()}
	if r.Action != "" {
		parts = []string{r.Action, r.Reason.Error()}
	}
	if said := r.Said(); said != "" {
		parts = append(parts, said)
	}
	return strings.Join(parts, ": ")
}

// Said returns the refusal in the words of AWS, or of the network.
func (r *Refusal) Said() string { return strings.Trim(r.Code+": "+r.Message, ": ") }

func (r *Refusal) Unwrap() error { return r.Reason }

var reasons = map[string]error{
	"AccessDenied":                ErrDenied,
	"AccessDeniedException":       ErrDenied,
	"EntityNotFound":              ErrNotFound,
	"ResourceNotFoundException":   ErrNotFound,
	"ConflictException":           ErrNotReady,
	"ExpiredToken":                ErrCredentialsExpired,
	"ExpiredTokenException":       ErrCredentialsExpired,
	"InvalidGrantException":       ErrCredentialsExpired, // an SSO session that cannot be refreshed
	"UnauthorizedException":       ErrCredentialsExpired,
	"InvalidClientTokenId":        ErrCredentialsInvalid,
	"InvalidAccessKeyId":          ErrCredentialsInvalid,
	"InvalidIdentityToken":        ErrCredentialsInvalid,
	"SignatureDoesNotMatch":       ErrCredentialsInvalid,
	"UnrecognizedClientException": ErrCredentialsInvalid,
}

var deniedPrincipal = regexp.MustCompile(`User: (arn:\S+) is not authorized`)

func refusal(action string, err error) *Refusal {
	r := &Refusal{Reason: ErrFailed, Action: action, Message: err.Error()}
	if answer, ok := errors.AsType[smithy.APIError](err); ok {
		r.Code, r.Message = answer.ErrorCode(), answer.ErrorMessage()
		r.Reason = cmp.Or(reasons[r.Code], ErrFailed)
		switch {
		case errors.Is(r.Reason, ErrDenied) && strings.Contains(r.Message, "Authentication failed"):
			r.Reason = ErrTokenUnusable
		case strings.HasPrefix(r.Message, "Signature expired"),
			strings.HasPrefix(r.Message, "Signature not yet current"):
			r.Reason = ErrFailed // the clock is wrong, not the key
		}
		if m := deniedPrincipal.FindStringSubmatch(r.Message); m != nil {
			r.Principal = m[1]
		}
	} else if sent, ok := errors.AsType[*url.Error](err); ok {
		r.Reason, r.Message = ErrUnreachable, sent.Err.Error()
		if target, err := url.Parse(sent.URL); err == nil {
			r.Host = target.Host
		}
	} else if errors.Is(err, context.DeadlineExceeded) {
		r.Reason, r.Message = ErrUnreachable, "timed out"
	}
	return r
}

// loginRefusal explains a failure to get any credentials.
func loginRefusal(err error) *Refusal {
	r := refusal("", err)
	_, process := errors.AsType[*processcreds.ProviderError](err)
	_, staleSSO := errors.AsType[*ssocreds.InvalidTokenError](err)
	_, halfKeys := errors.AsType[*credentials.StaticCredentialsEmptyError](err)
	switch text := err.Error(); {
	case process:
		// The SDK's message quotes what the program printed, which may be a key.
		return &Refusal{Reason: ErrNoCredentials, Message: "the profile's credential_process failed"}
	case halfKeys:
		return &Refusal{Reason: ErrNoCredentials, Message: "access_key and secret_key must both be set"}
	case strings.Contains(text, "no EC2 IMDS role found"): // the end of the SDK's search
		return &Refusal{Reason: ErrNoCredentials}
	case errors.Is(r.Reason, ErrUnreachable):
	case staleSSO, strings.Contains(text, "cached SSO token"):
		r.Reason = ErrCredentialsExpired
	case errors.Is(r.Reason, ErrDenied):
		r.Reason = ErrRoleRefused
	case errors.Is(r.Reason, ErrNotFound), errors.Is(r.Reason, ErrNotReady):
		r.Reason = ErrFailed // this is about a role or an account, not about the object that the caller asked for
	}
	return r
}
