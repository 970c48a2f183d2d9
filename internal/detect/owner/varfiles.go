package owner

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"tfrepair/internal/attr"
	"tfrepair/internal/detect"
	"tfrepair/internal/disk"
	"tfrepair/internal/fix"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/eval"
	"tfrepair/internal/terraform/tfplan"
	"tfrepair/internal/words"
)

// lacksVarFiles returns a finding if root blocks describe this directory and workspace, and
// the plan does not have the variables of any of those blocks.
func lacksVarFiles(pass *detect.Pass, r renaming) (detect.Finding, bool) {
	var names, evidence []string
	for _, root := range pass.Project.Roots {
		if !disk.SameFile(root.Dir, cmp.Or(pass.TerragruntUnit, pass.Dir)) ||
			cmp.Or(root.Workspace, pass.Workspace) != pass.Workspace {
			continue
		}
		lacking := lackedFrom(pass, root.VarFiles)
		if len(lacking) == 0 {
			return detect.Finding{}, false
		}
		names = append(names, root.Name)
		evidence = append(evidence,
			fmt.Sprintf("the root %s sets different values for %s", root.Name, words.Few(lacking, detect.MaxListed)))
	}
	if len(names) == 0 {
		return detect.Finding{}, false
	}
	f := detect.Finding{
		Title: "Variable files missing", Evidence: evidence,
		Summary: "the plan lacks the variable files of the root " + strings.Join(names, " or "),
		Advice: "Run again with " + strings.Join(lists.Map(names, func(name string) string {
			return fix.Shell("--root", name)
		}), " or ") + ".",
		Explains: detect.ExplainingMentions("No value for required variable"),
	}
	if !slices.ContainsFunc(pass.Plan.Diagnostics, f.Explains) && !r.destroys {
		f.Severity = detect.Warning
	}
	return f, true
}

// lackedFrom lists the variables whose value in the files differs from their value in the plan. A later file
// overrides an earlier one. The list is empty if the plan was given all the files, even if something overrides them.
func lackedFrom(pass *detect.Pass, files []string) []string {
	isGiven := func(file string) bool {
		return slices.ContainsFunc(pass.Inputs, func(input eval.Input) bool {
			return input.File != "" && disk.SameFile(disk.Resolve(pass.Dir, input.File), file)
		})
	}
	if !slices.ContainsFunc(files, func(file string) bool { return !isGiven(file) }) {
		return nil
	}
	return pass.Differing(files...)
}

// otherVarFileFits returns a finding if another variable file matches the state. It reads no
// other state, so it also works when each environment has a separate backend.
func otherVarFileFits(pass *detect.Pass, r renaming) (detect.Finding, bool) {
	if r.lost == 0 || pass.UsesVarFileOf(pass.Workspace) {
		return detect.Finding{}, false
	}
	file := fittingVarFile(pass)
	return detect.Finding{
		Title: "Wrong variable file",
		Summary: fmt.Sprintf("the variables do not belong to this state, and would rename %s",
			words.Count(r.lost, "object")),
		Evidence: []string{"with " + file + ", the configuration matches the state"},
		Advice: "Use --var-file " + file +
			". If you meant the other environment, select its workspace or its backend.",
	}, file != ""
}

// maxCompared limits how many objects are evaluated for each variable file.
const maxCompared = 200

// fittingVarFile returns the variable file that, used instead of the last file given, avoids every
// replacement and causes no other change. It returns "" if there is no such file.
func fittingVarFile(pass *detect.Pass) string {
	stored := lists.Where(pass.Plan.Changes, func(c *tfplan.Change) bool {
		return !c.Address.Data && (c.Action == tfplan.Replace || c.Action == tfplan.Update || c.Action == tfplan.NoOp)
	})
	slices.SortStableFunc(stored, func(a, b *tfplan.Change) int { return len(b.ReplacePaths) - len(a.ReplacePaths) })
	stored = stored[:min(len(stored), maxCompared)]
	last := -1
	for i, input := range pass.Inputs {
		if input.File != "" {
			last = i
		}
	}
	for _, file := range pass.VarFiles() {
		inputs := slices.Concat(pass.Inputs[:max(last, 0)], []eval.Input{{File: file}}, pass.Inputs[last+1:])
		if under, err := pass.Under(pass.Workspace, inputs); err == nil && fits(pass, under, stored) {
			return file
		}
	}
	return ""
}

// fits reports whether the variables of under match the stored objects. It compares only the
// arguments for which the evaluator gets the same value as the plan.
func fits(pass *detect.Pass, under *terraform.Snapshot, stored []*tfplan.Change) bool {
	restores := false
	for _, change := range stored {
		now, then := settingsOf(pass, change.Address), under.Configured(change.Address).Settings
		for _, name := range now.Keys() {
			forces := slices.ContainsFunc(change.ReplacePaths, func(path attr.Path) bool {
				return path.Overlaps(attr.Path{name})
			})
			differs := !detect.Equivalent(now.Get(name), then.Get(name))
			switch {
			case now.Get(name).HasUnknown() || !detect.Describes(now.Get(name), change.After().Get(name)):
			case !differs && !forces:
			case then.Get(name).HasUnknown() || !detect.Describes(then.Get(name), change.Before().Get(name)):
				return false
			default:
				restores = restores || forces
			}
		}
	}
	return restores
}
