package vault

import (
	"fmt"
	"strings"

	"tfrepair/internal/service/vaultapi"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfdiags"
	"tfrepair/internal/words"
)

// nameOf spells a mount's path so that the three tables cannot be confused.
func nameOf(table vaultapi.Table, path string) string {
	if table == vaultapi.Audit {
		return "sys/audit/" + path
	}
	return table.FullPath(path)
}

func name(m vaultapi.Mount) string { return nameOf(m.Table, m.Path) }

// describe gives "a jwt mount" or "a KV v2 mount".
func describe(m vaultapi.Mount) string {
	text := m.Type + " mount"
	if m.Table == vaultapi.Audit {
		text = m.Type + " audit device"
	} else if version := m.KVVersion(); version > 0 {
		text = fmt.Sprintf("KV v%d mount", version)
	}
	return withArticle(text)
}

func withArticle(noun string) string {
	if strings.ContainsAny(noun[:1], "aeio") || strings.HasPrefix(noun, "ldap") || strings.HasPrefix(noun, "ssh") {
		return "an " + noun
	}
	return "a " + noun
}

// describeContents lists what a mount was found to hold: "its config, 2 roles and 1 alias".
func describeContents(c vaultapi.Contents) string {
	var parts []string
	if c.Config == vaultapi.ConfigWritten {
		parts = append(parts, "its config")
	}
	for _, count := range c.Counts {
		parts = append(parts, count.String())
	}
	return and(parts)
}

// contentsEvidence says what the checks of a mount found, and which were not answered.
func contentsEvidence(c vaultapi.Contents) []string {
	var evidence []string
	if c.Holds() {
		evidence = append(evidence, "the mount holds "+describeContents(c))
	} else if c.Empty() {
		evidence = append(evidence, "the mount has no secrets, roles, keys, leases or aliases")
	}
	if n := len(c.Unanswered); n > 0 {
		text := "some of the mount's contents could not be checked: " + c.Unanswered[0].Error()
		if n > 1 {
			text += fmt.Sprintf(" (and %d more)", n-1)
		}
		evidence = append(evidence, text)
	}
	return evidence
}

// and joins the first few parts as an English list, and counts the rest.
func and(parts []string) string {
	const most = 6
	return words.Few(parts, most)
}

// quoted joins argument names like and, with backticks, so that they do not read as ordinary words.
func quoted(arguments []string) string {
	names := make([]string, len(arguments))
	for i, argument := range arguments {
		names[i] = "`" + argument + "`"
	}
	return and(names)
}

// afterEditing ends the title of a fix that first removes a hazard.
const afterEditing = ", after editing the resource to match"

// adviseEditByHand is the advice that replaces a fix whose edit tfrepair cannot make.
func adviseEditByHand(refusal error) string {
	return "First edit the configuration by hand to match Vault. tfrepair cannot make this edit: " +
		refusal.Error() + "."
}

// collisionAt matches the errors, in a log, of an apply that could not make a mount.
func collisionAt(addr addrs.Address, path string) func(tfdiags.Diagnostic) bool {
	return func(d tfdiags.Diagnostic) bool {
		return d.Mentions("already in use at "+path+"/") || d.Address == addr
	}
}
