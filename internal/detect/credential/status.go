package credential

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"tfrepair/internal/attr"
	"tfrepair/internal/detect"
	"tfrepair/internal/parallel"
	"tfrepair/internal/words"
)

// A tokenStatus says whether a credential still works, and how that is known.
type tokenStatus struct {
	status status
	// proved is set if the status is certain.
	proved   bool
	evidence []string
}

type status uint8

const (
	alive           status = iota
	expired                // its expiry time has passed
	gone                   // refresh no longer finds it
	rejected               // it looks alive, but the service refuses it
	droppedButAlive        // it is alive, but refresh dropped it
	lookupDenied           // the caller may not look it up
	onAnotherServer        // the caller is looking at another server
)

func (v tokenStatus) dead() bool {
	return v.status == expired || v.status == gone || v.status == rejected
}

func (s *credentialIndex) setStatuses(ctx context.Context) {
	statuses := parallel.Map(s.credentials, detect.MaxConcurrent, func(c *credential) tokenStatus {
		switch {
		case c.stored == nil:
			return tokenStatus{}
		case !s.dropped(c.object):
			return s.statusIfPresent(c)
		case c.issuer.address.Type == "vault":
			return s.statusIfAbsentInVault(ctx, c)
		}
		return s.statusIfAbsent(c, c.issuer.serverEvidence() >= detect.ServerMatchedByName)
	})
	for i, c := range s.credentials {
		c.tokenStatus = statuses[i]
	}
	for _, p := range s.providers {
		s.markRejected(p)
	}
}

func (s *credentialIndex) overdue(c *credential) bool {
	return !c.life.End.IsZero() && !s.Now.Before(c.life.End)
}

func (s *credentialIndex) statusIfPresent(c *credential) tokenStatus {
	var evidence []string
	if s.overdue(c) {
		evidence = append(evidence, c.ended())
	}
	flags := c.flags()
	if c.kind.Dead(c.values) {
		return tokenStatus{expired, true, append(evidence, "its provider reports "+flags)}
	}
	fresh := c.change != nil && !s.Plan.Saved
	switch {
	case !s.overdue(c):
		return tokenStatus{}
	case fresh && (flags != "" || c.isVaultToken()):
		return tokenStatus{} // the service has just confirmed that it is valid, whatever this machine's clock says
	case c.change == nil && c.kind.ExpiresAt == "":
		return tokenStatus{} // a lease in state may have been renewed since
	}
	return tokenStatus{expired, fresh || s.blocks(c), evidence}
}

// statusIfAbsent judges a credential that the refresh did not find. On the wrong server every object
// looks deleted, so that result alone proves nothing. An expiry date in the past is not enough
// either, because the fix would create the new credential on the wrong server.
func (s *credentialIndex) statusIfAbsent(c *credential, rightServer bool) tokenStatus {
	v := tokenStatus{gone, rightServer, []string{"the refresh no longer finds the token, so the plan creates it again"}}
	if s.overdue(c) {
		v.status, v.evidence = expired, slices.Insert(v.evidence, 0, c.ended())
	}
	if rightServer {
		v.evidence = append(v.evidence, "other objects of this state are found on the same server")
	} else {
		v.evidence = append(v.evidence, "nothing else in this state confirms that this is the "+
			"server that issued the token")
	}
	return v
}

// markRejected marks the credentials of a provider that its service refuses, if
// none of them is already known to be at fault.
func (s *credentialIndex) markRejected(p *provider) {
	atFault := func(c *credential) bool { return c.status != rejected && c.dead() || c.unknown() }
	if len(p.credentials) == 0 || slices.ContainsFunc(p.credentials, atFault) {
		return
	}
	if !slices.ContainsFunc(p.errors, isRejection) {
		return
	}
	for _, c := range p.credentials {
		// The refresh has just confirmed a Vault token, so in that case the provider sends it to the wrong place.
		if c.stored != nil && (!c.isVaultToken() || c.change == nil) {
			c.tokenStatus = tokenStatus{
				status:   rejected,
				evidence: []string{"nothing in the state says that the token has expired, but the service refuses it"},
			}
		}
	}
}

// judgeServer decides whether a provider uses the right server, from the refresh of the provider's other objects.
func (s *credentialIndex) judgeServer(p *provider) detect.ServerEvidence {
	var observations []detect.Observation
	for _, o := range s.read(p) {
		id := vaultIdentifier(o.address, o.stored.Attributes())
		observation := detect.Observation{Unique: id != ""}
		switch dropped := s.dropped(o); {
		case o.address.Data:
			continue
		case dropped && s.byAddress[o.address] != nil:
			continue // a missing credential does not suggest a wrong server: it may just have expired
		case dropped:
		case observation.Unique:
			refreshed, _ := s.Plan.Refreshed(o.address)
			observation.Found = id == vaultIdentifier(o.address, refreshed)
		default:
			observation.Found = !s.emptied(o)
		}
		observations = append(observations, observation)
	}
	return detect.JudgeServer(slices.Values(observations))
}

// emptied recognises a missing policy, which the Vault provider reads as an empty policy.
func (s *credentialIndex) emptied(o object) bool {
	drift := s.Plan.Drifted(o.address)
	return o.address.Type == "vault_policy" && drift != nil && drift.After().Get("policy").IsEmpty()
}

func (c *credential) ended() string {
	return fmt.Sprintf("its %s (%s) has passed",
		cmp.Or(c.kind.ExpiresAt, c.kind.IssuedAt+" plus "+c.kind.Lifetime), words.Time(c.life.End))
}

// flags quotes the attributes in which the provider reports whether the credential is valid.
func (c *credential) flags() string {
	var said []string
	for _, name := range c.kind.DeadFlags() {
		if value := c.values.Get(name); value.Kind() != attr.KindNull {
			said = append(said, fmt.Sprintf("%s = %s", name, value))
		}
	}
	return strings.Join(said, ", ")
}
