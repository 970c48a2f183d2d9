package vault

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"tfrepair/internal/attr"
	"tfrepair/internal/detect"
	"tfrepair/internal/secret"
	"tfrepair/internal/terraform/addrs"
)

// overwrittenSecret finds the secret that the next apply would overwrite in an adopted object.
func (s *scan) overwrittenSecret(c plannedObject, live liveObject) (detect.SecretOverwrite, bool) {
	if !c.isSecret() {
		return s.overwrittenSetting(c.addr, c.values, live.data)
	}
	argument, planned := "data_json", c.values.Get("data_json")
	if writeOnly := s.Configured(c.addr).Settings.Get("data_json_wo"); planned.IsNull() && !writeOnly.IsNull() {
		argument, planned = "data_json_wo_version", writeOnly
	}
	held := c.secretIn(live.data)
	if live.unread != nil {
		held = attr.Unknown() // the secret is listed, so it has some value
	} else if sameSecret(planned, held) {
		return detect.SecretOverwrite{}, false
	}
	return s.OverwrittenSecret(c.addr,
		[]attr.Difference{{Path: attr.Path{argument}, Before: held, After: planned.AsSensitive()}})
}

// secretIn returns the key/value pairs in Vault's answer for a KV secret.
func (o object) secretIn(answer attr.Value) attr.Value {
	if o.mount.KVVersion() == 2 {
		return answer.Get("data")
	}
	return answer
}

func sameSecret(document, held attr.Value) bool {
	pairs, err := attr.Parse([]byte(document.Text()))
	return err == nil && detect.Equivalent(pairs, held)
}

// overwrittenSetting is overwrittenSecret for a mount, a role or a config, whose
// secrets are among its arguments.
func (s *scan) overwrittenSetting(addr addrs.Address, planned, live attr.Value) (detect.SecretOverwrite, bool) {
	return s.OverwrittenSecret(addr, configuredDifferences(nil, s.Configured(addr).Settings, planned, live))
}

// configuredDifferences compares the attributes that the block sets, including
// nested ones. Other attributes are skipped: a secret that Vault generates is
// unknown in the plan too, but the apply never writes it.
func configuredDifferences(at attr.Path, settings, planned, live attr.Value) []attr.Difference {
	if settings.IsEmpty() {
		return nil
	}
	steps := planned.Keys()
	for i := range planned.Items() {
		steps = append(steps, strconv.Itoa(i))
	}
	if detect.EquivalentUntyped(planned, live) {
		return nil
	} else if len(steps) == 0 {
		return []attr.Difference{{Path: at, Before: live, After: planned}}
	}
	var found []attr.Difference
	for _, step := range steps {
		path := append(slices.Clip(at), step)
		found = append(found, configuredDifferences(path, settings.Get(step), planned.Get(step), live.Get(step))...)
	}
	return found
}

// rewrittenSecretsEvidence names the configured secrets of an imported mount that Vault does not show. The
// import leaves them out of the state, so the next apply writes them over the values that the mount has now.
func (s *scan) rewrittenSecretsEvidence(ctx context.Context, o orphan) []string {
	secretsNotIn := func(live attr.Value) (names []string) {
		ignored := s.IgnoredChanges(o.addr)
		for _, d := range configuredDifferences(nil, s.Configured(o.addr).Settings, o.values, live) {
			name := d.Path.String()
			// A write-only secret is in no plan, but is sent when its version changes.
			isSecret := strings.HasSuffix(name, "_wo_version") ||
				d.After.IsSensitive() && secret.IsCredentialName(d.Path[len(d.Path)-1])
			if isSecret && !ignored.Covers(d.Path) {
				names = append(names, strings.TrimSuffix(name, "_version"))
			}
		}
		return names
	}
	names := secretsNotIn(attr.Value{})
	if len(names) > 0 && o.config != "" && !o.writeOnly {
		// Vault does show some sensitive arguments, such as an access key's ID.
		live, _ := s.read(ctx, o.scope, o.mount.FullPath()+"/"+o.config) // if this fails, none can be compared
		names = secretsNotIn(live)
	}
	if len(names) == 0 {
		return nil
	}
	return []string{
		"the live secret cannot be compared, and the next apply writes the configured secret: " + quoted(names),
	}
}

// A secretError refuses the import of a mount. While the mount is missing from the
// state, the apply fails, and only that failure protects the secret.
type secretError struct{ detect.SecretOverwrite }

func (e secretError) Error() string { return fmt.Sprintf("%s: %s", e.Address, e.Reason()) }

// An unseenSecretError refuses the import of a mount in which tfrepair could not look for a planned secret.
type unseenSecretError struct{ addrs.Address }

func (e unseenSecretError) Error() string {
	return "the next apply writes " + e.String() + ", and Vault did not say whether a secret already exists there"
}

// adviseOnRefusal says why a fix is not offered, and how to make the fix possible.
func adviseOnRefusal(refusal error) string {
	if lost, ok := errors.AsType[secretError](refusal); ok {
		return fmt.Sprintf("tfrepair does not import the mount, because of %s. %s", lost, lost.Advice())
	}
	if unseen, ok := errors.AsType[unseenSecretError](refusal); ok {
		return "tfrepair does not import the mount: " + unseen.Error() + ". Run tfrepair again with a token that may " +
			"list the secret's folder."
	}
	return adviseEditByHand(refusal)
}
