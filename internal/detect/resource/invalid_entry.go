package resource

import (
	"context"
	"regexp"
	"slices"
	"strconv"

	"tfrepair/internal/detect"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfdiags"
	"tfrepair/internal/terraform/tfstate"
)

// An invalidEntry is a state entry that does not match the schema of the installed provider.
type invalidEntry struct {
	*tfstate.Object
	fault  fault
	schema terraform.ResourceSchema
	// types holds the schemas of all the types that its provider has.
	types map[string]terraform.ResourceSchema
	// corrections would make the entry match the schema. There may be none.
	corrections []correction
	// errs are the plan's errors about the entry. There are none if the plan did not reach the entry.
	errs tfdiags.Diagnostics
}

type fault uint8

const (
	typeGone      fault = iota + 1
	undecodable         // its attributes or its identity
	otherIdentity       // the provider reads another identity than the stored one
)

var (
	noSchema = regexp.MustCompile(`^no schema available for (.+?) while reading state`)
	// For these errors, the engine names the entry only in the message text.
	notDecoded = regexp.MustCompile(`Error decoding "(.+?)" from \w+ state|Instance (.+?) data could not be decoded`)
)

func failsToDecode(d tfdiags.Diagnostic) bool {
	return d.CannotShowState() || failsOnIdentity(d) || notDecoded.MatchString(d.Text()) ||
		d.Mentions("Unable to Read Previously Saved State", "Unable to Upgrade Resource State")
}

func failsOnIdentity(d tfdiags.Diagnostic) bool {
	return d.Mentions("failed to decode identity", "Unable to Read Previously Saved Identity",
		"Unable to Upgrade Resource Identity")
}

func changesIdentity(d tfdiags.Diagnostic) bool { return d.Mentions("Unexpected Identity Change") }

// blamedEntry returns the entry that an error is about, or the zero address.
func blamedEntry(d tfdiags.Diagnostic) addrs.Address {
	text := d.Address.String()
	if match := noSchema.FindStringSubmatch(d.Text()); match != nil {
		text = match[1]
	} else if match := notDecoded.FindStringSubmatch(d.Text()); match != nil {
		text = unquote(match[1]) + match[2]
	}
	addr, _ := addrs.ParseAddress(text)
	return addr
}

func lacksSchema(d tfdiags.Diagnostic) bool { return noSchema.MatchString(d.Text()) }

// invalidEntries returns a finding for each type whose entries the provider cannot read. A plan reports only
// the first fault in the first entries, so every entry is compared with its schema.
func invalidEntries(ctx context.Context, pass *detect.Pass) []detect.Finding {
	errs := pass.Plan.Diagnostics.Errors()
	certain := slices.ContainsFunc(errs, lacksSchema) || slices.ContainsFunc(errs, failsToDecode)
	// An older provider may say only "missing expected [". The plan cannot be shown then.
	possible := pass.Plan.Missing && slices.ContainsFunc(errs, func(d tfdiags.Diagnostic) bool {
		return len(pass.State.Instance(d.Address)) > 0 && !d.IsCrash()
	})
	if !certain && !possible {
		return invalidEntryFindings(ctx, pass, findInvalidEntries(pass, nil))
	}
	schemas, err := pass.ResourceSchemas(ctx)
	findings := invalidEntryFindings(ctx, pass, findInvalidEntries(pass, schemas))
	if err != nil && certain {
		findings = append(findings, detect.NotChecked("schemas", "the state against the providers' schemas", err))
	}
	return findings
}

func findInvalidEntries(pass *detect.Pass, schemas terraform.ResourceSchemas) []invalidEntry {
	errs := pass.Plan.Diagnostics.Errors()
	blamed := map[addrs.Address]tfdiags.Diagnostics{}
	for _, d := range errs {
		addr := blamedEntry(d)
		blamed[addr] = append(blamed[addr], d)
	}
	// If a plan succeeds but cannot be shown, the state has entries that no provider has read.
	unread := len(errs) == len(errs.Where(tfdiags.Diagnostic.CannotShowState))
	onIdentity := slices.ContainsFunc(errs, failsOnIdentity)
	var found []invalidEntry
	for _, object := range pass.State.Managed() {
		types, hasProvider := schemas[object.Provider.Default()]
		schema, hasType := types[object.Address.Type]
		m := invalidEntry{Object: object, schema: schema, types: types, errs: blamed[object.Address]}
		switch {
		case slices.ContainsFunc(m.errs, lacksSchema), hasProvider && !hasType && !isRetyped(pass, object):
			m.fault = typeGone
		case slices.ContainsFunc(m.errs, changesIdentity):
			m.fault = otherIdentity
		case hasType && object.SchemaVersion > schema.Version:
			// A newer provider version wrote the entry, and the fix is to install that version.
		default:
			if hasType {
				m.corrections = append(m.findCorrections(unread), m.correctIdentity(unread || onIdentity)...)
			}
			if len(m.corrections) > 0 || slices.ContainsFunc(m.errs, failsToDecode) {
				m.fault = undecodable
			}
		}
		if m.fault != 0 {
			found = append(found, m)
		}
	}
	return found
}

// isRetyped reports whether a moved block may change the entry's type. Such a move does not need the old type's schema.
func isRetyped(pass *detect.Pass, object *tfstate.Object) bool {
	for _, module := range pass.Config.Modules {
		for _, moved := range module.Moved {
			if from := moved.From.Resource.Type; from == object.Address.Type && moved.To.Resource.Type != from {
				return true
			}
		}
	}
	return false
}

func invalidEntryFindings(ctx context.Context, pass *detect.Pass, all []invalidEntry) []detect.Finding {
	type cause struct {
		fault
		resourceType string
		correctable  bool
	}
	retyped := newTypesOf(ctx, pass, all)
	causeOf := func(m invalidEntry) cause {
		blank := m.fault == otherIdentity && isBlank(m.Identity())
		correctable := len(m.corrections) > 0 || blank || !retyped.successors[m.Address].IsZero()
		return cause{m.fault, m.Address.Type, correctable}
	}
	var findings []detect.Finding
	for _, group := range lists.GroupBy(all, causeOf) {
		finding := detect.Finding{Severity: detect.Error, Sides: detect.Sides{State: "present", Live: "cannot be read"}}
		name := about(&finding, objectsOf(group), group[0].Address.Type)
		own := lists.Set(finding.Covers)
		finding.Explains = func(d tfdiags.Diagnostic) bool {
			addr := blamedEntry(d)
			return own[addr] || addr.IsZero() && failsToDecode(d) && group[0].fault != otherIdentity
		}
		switch group[0].fault {
		case typeGone:
			describeGoneType(pass, &finding, name, group, all, retyped)
		case undecodable:
			describeUndecodable(pass, &finding, name, group, all)
		case otherIdentity:
			describeIdentity(&finding, name, group)
		}
		findings = append(findings, finding)
	}
	return findings
}

func objectsOf(group []invalidEntry) []*tfstate.Object {
	return lists.Map(group, func(m invalidEntry) *tfstate.Object { return m.Object })
}

// unquote undoes the escapes of Go's %q.
func unquote(text string) string {
	if plain, err := strconv.Unquote(`"` + text + `"`); err == nil {
		return plain
	}
	return text
}
