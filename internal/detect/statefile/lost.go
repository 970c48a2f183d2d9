package statefile

import (
	"context"
	"path/filepath"

	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/terraform/tfstate"
)

var lostRule = detect.Rule{
	ID: "state-lost", Title: "Lost state", Severity: detect.Error, Kinds: []fix.Kind{fix.KindRestore},
	Stage: detect.Retrospective, BlocksRepairs: true, ProviderConfirms: true,
	Doc: "An earlier version of the state holds objects that the plan would make again, or newer values than the " +
		"current one.\n\n" +
		"That follows a `state rm`, a forced push of an old state, a deleted state, or two applies with no lock. " +
		"The rule reads the backend's own history, and only if the plan has a create that is no rename and no drift, " +
		"or there is a sign that the serial fell. One such sign is a plan that replaces or overwrites a secret. " +
		"If the search finds nothing and leaves versions unread, a note says how far it went.\n\n" +
		"A deliberate destroy, a `removed` block and an object that another " +
		"root or workspace now holds are no error. If each lost object has an error of its own, such as " +
		"`vault-mount-orphaned`, this finding is only a note.\n\n" +
		"`restore` copies back only the entries that are missing or were rolled back, so generated passwords and " +
		"keys survive. `--from` names another version, and `tfrepair versions` lists them. With `--adopt` the " +
		"restore comes before any import, unless `--use` or `--only` asks for something else.",
	Run: lost,
}

func lost(ctx context.Context, pass *detect.Pass) ([]detect.Finding, error) {
	if pass.StateErr != nil || pass.Destroying {
		return nil, nil
	}
	s := &search{Pass: pass, creates: unexplainedCreates(pass)}
	s.suspect = showsLoss(pass, s.creates)
	mayLack := len(s.creates) > 0 || s.suspect
	if !mayLack && pass.Past.From == "" && !serialFell(pass) && !showsRollback(pass.Plan) {
		return nil, nil
	}
	if pass.Backend.StateFile != "" && len(damagedLocalState(ctx, pass)) > 0 {
		return nil, nil
	}
	s.unsaved, _ = tfstate.ReadFile(filepath.Join(pass.Dir, erroredState)) // state-unsaved tells of an error
	err := s.run(ctx)
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case err != nil && pass.Past.From != "":
		return []detect.Finding{unusableVersion(pass, err)}, nil
	}
	if finding, ok := s.finding(); ok {
		return []detect.Finding{finding}, nil
	}
	if !mayLack && !serialFell(pass) {
		return s.boundNote(), nil // a rotation is no reason to speak of a missing history
	}
	return s.blindSpot(ctx, err), nil
}
