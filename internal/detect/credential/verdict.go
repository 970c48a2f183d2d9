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
	"tfrepair/internal/terraform/tfdiags"
)

// A verdict says what has become of a credential.
type verdict struct {
	fate fate
	// proved is set if the fate rests on no judgement.
	proved  bool
	grounds []string
}

type fate uint8

const (
	alive     fate = iota
	expired        // it has run out
	gone           // refresh no longer finds it
	rejected       // it looks alive, but the service refuses it
	abandoned      // it is alive, but refresh dropped it
	hidden         // the caller may not look it up
	elsewhere      // the caller is looking at another server
)

func (v verdict) dead() bool { return v.fate == expired || v.fate == gone || v.fate == rejected }

func (s *survey) judge(ctx context.Context) {
	verdicts := parallel.Map(s.credentials, detect.MaxConcurrent, func(c *credential) verdict {
		switch {
		case c.stored == nil:
			return verdict{}
		case !s.dropped(c.object):
			return s.judgePresent(c)
		case c.minter.address.Type == "vault":
			return s.judgeVaultAbsence(ctx, c)
		}
		return s.judgeAbsence(c, c.minter.witness() >= detect.ServerMatchedByName)
	})
	for i, c := range s.credentials {
		c.verdict = verdicts[i]
	}
	for _, p := range s.providers {
		s.judgeRejection(p)
	}
}

func (s *survey) overdue(c *credential) bool {
	return !c.life.End.IsZero() && !s.Now.Before(c.life.End)
}

func (s *survey) judgePresent(c *credential) verdict {
	var grounds []string
	if s.overdue(c) {
		grounds = append(grounds, c.ended())
	}
	flags := c.flags()
	if c.kind.Dead(c.values) {
		return verdict{expired, true, append(grounds, "its provider reports "+flags)}
	}
	fresh := c.change != nil && !s.Plan.Saved
	switch {
	case !s.overdue(c):
		return verdict{}
	case fresh && (flags != "" || c.isVaultToken()):
		return verdict{} // the service has just vouched for it, whatever this machine's clock says
	case c.change == nil && c.kind.ExpiresAt == "":
		return verdict{} // a lease in state may have been renewed since
	}
	return verdict{expired, fresh || s.blocks(c), grounds}
}

// judgeAbsence judges a credential that refresh did not find. On the wrong
// server everything looks deleted, so that alone proves nothing. Nor does a date
// that has passed, since the new credential would be made on that server.
func (s *survey) judgeAbsence(c *credential, rightServer bool) verdict {
	v := verdict{gone, rightServer, []string{"refresh no longer finds it, so the plan creates it anew"}}
	if s.overdue(c) {
		v.fate, v.grounds = expired, slices.Insert(v.grounds, 0, c.ended())
	}
	if rightServer {
		v.grounds = append(v.grounds, "other objects of this state are found on the same server")
	} else {
		v.grounds = append(v.grounds, "nothing else in this state confirms that this is the server that issued it")
	}
	return v
}

// judgeRejection suspects the credentials of a provider that is turned away
// although none of them is known to be at fault.
func (s *survey) judgeRejection(p *provider) {
	if len(p.fedBy) == 0 || slices.ContainsFunc(p.fedBy, func(c *credential) bool { return c.fate != rejected && c.dead() || c.unknown() }) ||
		!slices.ContainsFunc(p.errors, func(d tfdiags.Diagnostic) bool { return rejection.MatchString(d.Text()) }) {
		return
	}
	for _, c := range p.fedBy {
		// Refresh has just found a Vault token alive, so the fault is in where it is sent.
		if c.stored != nil && (!c.isVaultToken() || c.change == nil) {
			c.verdict = verdict{fate: rejected, grounds: []string{"nothing in state says that it has expired, but the service refuses it"}}
		}
	}
}

// findWitness judges a provider's server by what refresh found of the rest of the state.
func (s *survey) findWitness(p *provider) detect.ServerEvidence {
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

// emptied recognises a policy that is not there, which the Vault provider reads as an empty one.
func (s *survey) emptied(o object) bool {
	drift := s.Plan.Drifted(o.address)
	return o.address.Type == "vault_policy" && drift != nil && drift.After().Get("policy").IsEmpty()
}

func (c *credential) ended() string {
	return fmt.Sprintf("its %s (%s) has passed", cmp.Or(c.kind.ExpiresAt, c.kind.IssuedAt+" plus "+c.kind.Lifetime), stamp(c.life.End))
}

// flags quotes the attributes by which the provider tells whether it is dead.
func (c *credential) flags() string {
	var said []string
	for _, name := range c.kind.DeadFlags() {
		if value := c.values.Get(name); value.Kind() != attr.KindNull {
			said = append(said, fmt.Sprintf("%s = %s", name, value))
		}
	}
	return strings.Join(said, ", ")
}
