package adopt

import (
	"regexp"
	"slices"
	"strings"

	"tfrepair/internal/detect"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/runlog"
	"tfrepair/internal/terraform/tfdiags"
)

// A logRecord is what the log says about one address.
type logRecord struct {
	errors     []runlog.Diagnostic
	unfinished bool // still being created when the log ends
	created    bool
	id         string // the ID that the create returned
}

type logIndex struct {
	exact map[addrs.Address]logRecord
	loose []runlog.Diagnostic // errors whose address is partial or masked
}

func readLog(log *runlog.Log) logIndex {
	index := logIndex{exact: map[addrs.Address]logRecord{}}
	note := func(address string, change func(*logRecord)) bool {
		addr, err := addrs.ParseAddress(address)
		if err == nil {
			h := index.exact[addr]
			change(&h)
			index.exact[addr] = h
		}
		return err == nil
	}
	for _, address := range log.Creating() {
		note(address, func(h *logRecord) { h.unfinished = true })
	}
	for _, creation := range log.Created() {
		note(creation.Address, func(h *logRecord) { h.created, h.id = true, creation.ID })
	}
	for _, d := range log.Errors() {
		if d.Partial || masked(d.Address) || !note(d.Address, func(h *logRecord) { h.errors = append(h.errors, d) }) {
			index.loose = append(index.loose, d)
		}
	}
	return index
}

func (l logIndex) of(addr addrs.Address) logRecord {
	h := l.exact[addr]
	for _, d := range l.loose {
		if d.Concerns(addr.String()) {
			h.errors = append(slices.Clip(h.errors), d)
		}
	}
	return h
}

func (h logRecord) hintsAtObject() bool {
	_, clashed := h.clash()
	return h.unfinished || h.created || clashed || slices.ContainsFunc(h.errors, mayLeaveObject)
}

// afterCreate matches errors from the calls that a provider makes after the server has accepted a create.
var afterCreate = regexp.MustCompile(`(?i)\b(wait|poll|read|retriev|updat|tagg)ing\b`)

// mayLeaveObject is false for a create that made no object: the server rejected its credentials, or the engine
// stopped it because its values differed from the plan.
func mayLeaveObject(d runlog.Diagnostic) bool {
	if d.Mentions("inconsistent final plan") || d.Mentions("function returned an inconsistent result") {
		return false
	}
	return !detect.RefusesLogin(tfdiags.Logged(d)) || afterCreate.MatchString(d.Text())
}

// clashPhrases are the ways in which services say that a name is taken. They affect only the wording of a
// finding: other failed creates are checked too, and only an import confirms an object.
var clashPhrases = []string{
	"already exists", "AlreadyExists", "Already Exists", "AlreadyOwnedByYou", "already in use", "still in use",
	"already protected", "ResourceInUse", ".Duplicate",
}

// clash returns the error that says that the object exists, if there is one.
func (h logRecord) clash() (runlog.Diagnostic, bool) {
	for _, d := range h.errors {
		if slices.ContainsFunc(clashPhrases, d.Mentions) {
			return d, true
		}
	}
	return runlog.Diagnostic{}, false
}

// quotedIDs match the errors that give the whole import ID.
var quotedIDs = []*regexp.Regexp{
	regexp.MustCompile(`[Aa] resource with the ID "+([^"]+)"+ already exists`),                     // Azure
	regexp.MustCompile(`The resource '([^']+)' already exists`),                                    // Google
	regexp.MustCompile(`"resourceName": "([^"]+)"`),                                                // Google
	regexp.MustCompile(`already exists (?:with path|for mount accessor)[ =]"[^"]*", id="([^"]+)"`), // Vault
}

// ids returns the IDs that the log gives. It skips an error that does not name its instance, because that
// error may be about another instance of the block.
func (h logRecord) ids() []string {
	ids := []string{h.id}
	for _, d := range h.errors {
		for _, pattern := range quotedIDs {
			if found := pattern.FindStringSubmatch(d.Text()); found != nil && !d.Partial && !masked(d.Address) {
				ids = append(ids, found[1])
			}
		}
	}
	return slices.DeleteFunc(ids, func(id string) bool { return id == "" || masked(id) })
}

// masked reports whether a CI system has hidden part of the text.
func masked(text string) bool { return strings.Contains(text, "***") }

// explains accepts the log's errors at the address.
func (h logRecord) explains(d tfdiags.Diagnostic) bool {
	return slices.ContainsFunc(h.errors, func(logged runlog.Diagnostic) bool { return tfdiags.Logged(logged) == d })
}

func (h logRecord) evidence() []string {
	d, clashed := h.clash()
	switch {
	case clashed:
		return []string{"the log says: " + d.Text()}
	case len(h.errors) > 0:
		return []string{"the log says: " + h.errors[0].Text()}
	case h.created:
		return []string{"the log shows it being created, but it is not in the state"}
	case h.unfinished:
		return []string{"the log ends while it is being created"}
	}
	return nil
}
