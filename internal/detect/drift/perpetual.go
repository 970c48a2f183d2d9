package drift

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"tfrepair/internal/attr"
	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/eval"
	"tfrepair/internal/terraform/tfplan"
	"tfrepair/internal/words"
)

var perpetualRule = detect.Rule{
	ID: "diff-perpetual", Title: "Perpetual diff", Severity: detect.Warning,
	Kinds: []fix.Kind{fix.KindEdit, fix.KindIgnore},
	Doc: "The plan has an update that comes back after every apply.\n\n" +
		"There are three causes. Two resources set the same attribute and undo each other's changes. Or the server " +
		"stores a value in another format (a duration, a date, letter case, JSON or order). Or an expression such as " +
		"`timestamp()` returns a new value at each run.\n\n" +
		"`edit` writes the value in the server's format. `ignore` leaves the attribute to the other resource, or " +
		"keeps its first value. You may have changed the letter case or the order on purpose, so `--fix` makes that " +
		"edit only with `--use edit`.",
	IgnoredByAttribute: true, NeedsOnlyPlan: true,
	Run: perpetual,
}

// A perpetualDiff is one reason why an attribute is in every plan.
type perpetualDiff struct {
	path     attr.Path
	title    string
	summary  string // follows the resource's address
	evidence []string
	advice   string
	// remedy is KindEdit if the live value should be written, and KindIgnore if the attribute should be ignored.
	remedy fix.Kind
	// doubtful is set if the remedy may be wrong. caveat describes a side effect of the remedy.
	doubtful bool
	caveat   string
}

func perpetual(ctx context.Context, pass *detect.Pass) ([]detect.Finding, error) {
	var findings []detect.Finding
	conflicts := conflictsOf(pass)
	for _, planned := range pass.Plan.Changes {
		if planned.Address.Data || planned.Deposed != "" {
			continue
		}
		own := conflicts[planned.Address]
		diffs := slices.Concat(lists.Map(own, conflict.diff), lists.Map(respellings(pass, planned), respelling.diff),
			volatileDiffs(pass, planned))
		if len(diffs) == 0 {
			continue
		}
		finding := perpetualFinding(ctx, pass, planned, diffs)
		for _, f := range own {
			finding.Covers = append(finding.Covers, f.undone...)
		}
		findings = append(findings, finding)
	}
	return findings, ctx.Err()
}

func perpetualFinding(
	ctx context.Context, pass *detect.Pass, planned *tfplan.Change, diffs []perpetualDiff,
) detect.Finding {
	finding := detect.Finding{Address: planned.Address, Title: diffs[0].title}
	var summaries, advice []string
	for _, d := range diffs {
		summaries, finding.Evidence = append(summaries, d.summary), append(finding.Evidence, d.evidence...)
		if !slices.Contains(advice, d.advice) {
			advice = append(advice, d.advice)
		}
		values := driftedAttribute{live: planned.Before().Get(d.path...),
			configured: planned.After().Get(d.path...)}.masked()
		finding.Attributes = append(finding.Attributes,
			detect.Attribute{Name: d.path.String(), Live: values.live.String(), Config: values.configured.String()})
	}
	finding.Group = groupOf("diff-perpetual", planned.Address, lists.Map(diffs, func(d perpetualDiff) attr.Path {
		return d.path
	}))
	finding.Summary = fmt.Sprintf("the diff of %s comes back after every apply: %s",
		planned.Address, words.Few(summaries, 2))
	finding.ByAttribute = func(ctx context.Context, choices []fix.Kind) (fix.Fix, error) {
		return endDiffs(ctx, pass, planned, diffs, choices)
	}
	remedies := lists.Map(diffs, func(d perpetualDiff) fix.Kind { return d.remedy })
	if offered, err := finding.ByAttribute(ctx, remedies); err == nil {
		finding.Fixes = append(finding.Fixes, offered)
	} else {
		advice = append(advice, "Make that edit by hand: "+err.Error()+".")
	}
	if slices.Contains(remedies, fix.KindEdit) {
		if offered, err := finding.ByAttribute(ctx, slices.Repeat([]fix.Kind{fix.KindIgnore}, len(diffs))); err == nil {
			finding.Fixes = append(finding.Fixes, offered)
		}
	}
	finding.Advice = strings.Join(advice, " ")
	return finding
}

// endDiffs makes the fix that carries out a choice for each diff.
func endDiffs(
	ctx context.Context, pass *detect.Pass, planned *tfplan.Change, diffs []perpetualDiff, choices []fix.Kind,
) (offered fix.Fix, err error) {
	offered = fix.Fix{Kind: fix.KindIgnore, Risk: fix.Review, Settles: fix.Diff{Address: planned.Address}}
	edit := pass.EditBlock(planned.Address)
	var actions []string
	var ignored []attr.Path
	for i, d := range diffs[:min(len(diffs), len(choices))] {
		switch kind := choices[i]; {
		case kind == "":
			continue
		case kind == fix.KindIgnore:
			ignored = append(ignored, d.path)
		case kind != fix.KindEdit || d.remedy != fix.KindEdit:
			return offered, fmt.Errorf("only ignore_changes can stop the diff of %s", d.path)
		default:
			location, err := edit.Keep(ctx, planned, d.path)
			if err != nil {
				return offered, err
			}
			offered.Kind, offered.ChangesNothingElse = fix.KindEdit, true
			actions = append(actions, fmt.Sprintf("write %s in the server's format, at %s", d.path, location))
		}
		offered.Settles.Paths = append(offered.Settles.Paths, d.path)
		offered.OnRequest = offered.OnRequest || d.doubtful || choices[i] != d.remedy
		if d.caveat != "" {
			offered.Caveats = append(offered.Caveats, d.caveat)
		}
	}
	if len(ignored) > 0 {
		reach := ignoreAll(ctx, edit, planned, ignored)
		actions = append(actions, reach.describe(&offered, edit, hasUnaffectedInstances(pass, planned, edit)))
	}
	if len(actions) == 0 {
		return offered, errNoneChosen
	}
	offered.Title = words.Capitalised(words.And(actions))
	offered.Steps, err = edit.Steps()
	return offered, err
}

// hasUnaffectedInstances reports whether a block has other instances that have no perpetual diff.
func hasUnaffectedInstances(pass *detect.Pass, planned *tfplan.Change, edit *detect.BlockEdit) bool {
	if !edit.Reach.Instances || edit.Reach.Callers || edit.Reach.OtherRoots || pass.Targeted {
		return edit.Reach.Shared()
	}
	block := planned.Address.Block()
	type key struct{ block string }
	return detect.Memo(pass, key{block.String()}, func() bool {
		return slices.ContainsFunc(pass.Plan.Changes, func(other *tfplan.Change) bool {
			return other.Address.Block() == block && len(conflictsOf(pass)[other.Address]) == 0 &&
				len(volatileDiffs(pass, other)) == 0
		})
	})
}

// deliberateTriggers are the arguments in which a new value at each run is intended.
var deliberateTriggers = []string{"triggers", "triggers_replace", "keepers"}

func volatileDiffs(pass *detect.Pass, planned *tfplan.Change) []perpetualDiff {
	if planned.Action != tfplan.Update && planned.Action != tfplan.Replace {
		return nil
	}
	ignored := pass.IgnoredChanges(planned.Address)
	calls := lists.Where(pass.VolatileCalls(planned.Address), func(call eval.VolatileCall) bool {
		before, after := planned.Before().Get(call.Path...), planned.After().Get(call.Path...)
		// Only plantimestamp() is known in a plan. For any other function, a known value shows that
		// the call is not used.
		changes := after.HasUnknown() || call.Function == "plantimestamp" && !detect.Satisfies(before, after)
		return changes && !ignored.Covers(call.Path) && !slices.Contains(deliberateTriggers, call.Path[0])
	})
	byPath := lists.GroupBy(calls, func(call eval.VolatileCall) string { return call.Path.String() })
	return lists.Map(byPath, func(calls []eval.VolatileCall) perpetualDiff {
		first := calls[0]
		inputs := slices.Concat(lists.Map(calls, func(call eval.VolatileCall) []string { return call.Inputs })...)
		d := perpetualDiff{
			path: first.Path, title: "New value at each run", remedy: fix.KindIgnore,
			summary: fmt.Sprintf("%s comes from %s() at %s", first.Path, first.Function, first.Location),
			evidence: lists.Map(calls, func(call eval.VolatileCall) string {
				return fmt.Sprintf("%s: %s() at %s gives a new value at each run",
					call.Path, call.Function, call.Location)
			}),
			advice: "To generate a value only once, use a time_static or a random_uuid resource.",
			caveat: fmt.Sprintf("%s keeps its current value, even if you change its expression.", first.Path),
		}
		if first.Function == "bcrypt" {
			d.advice = "To generate a hash only once, use the bcrypt_hash of a random_password, or pass the hash in."
		}
		if len(inputs) > 0 {
			named := words.Few(lists.Distinct(inputs), 3)
			d.doubtful = true
			d.caveat = fmt.Sprintf("Terraform then also ignores a real change of %s: %s keeps its current value.",
				named, first.Path)
			d.evidence = append(d.evidence, fmt.Sprintf(
				"%s also depends on %s, so ignoring it also hides a real change of that input", first.Path, named))
		}
		return d
	})
}
