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

// lacksVarFiles finds the root blocks that describe this directory and workspace, if
// the plan has the variables of none of them.
func lacksVarFiles(pass *detect.Pass, r renaming) (detect.Finding, bool) {
	var names, evidence []string
	for _, root := range pass.Project.Roots {
		if !disk.SameFile(root.Dir, cmp.Or(pass.Origin, pass.Dir)) ||
			cmp.Or(root.Workspace, pass.Workspace) != pass.Workspace {
			continue
		}
		lacking := lackedFrom(pass, root.VarFiles)
		if len(lacking) == 0 {
			return detect.Finding{}, false
		}
		names = append(names, root.Name)
		evidence = append(evidence,
			fmt.Sprintf("the root %s gives other values to %s", root.Name, words.Few(lacking, detect.MaxListed)))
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

// lackedFrom lists the variables that the last of the files to set them sets otherwise
// than the plan has them. A file that the plan was given lacks nothing, whatever overrides it.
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

// otherVarFileFits needs no other state, so it also serves environments that have a backend each.
func otherVarFileFits(pass *detect.Pass, r renaming) (detect.Finding, bool) {
	if r.lost == 0 || pass.UsesVarFileOf(pass.Workspace) {
		return detect.Finding{}, false
	}
	file := fittingVarFile(pass)
	return detect.Finding{
		Title: "Wrong variable file",
		Summary: fmt.Sprintf("the variables would rename %s, and are not those of this state",
			words.Count(r.lost, "object")),
		Evidence: []string{"with " + file + ", the configuration gives what the state has"},
		Advice: "Use --var-file " + file +
			". If you meant the other environment, select its workspace or its backend.",
	}, file != ""
}

// maxCompared bounds the objects that are evaluated for each variable file.
const maxCompared = 200

// fittingVarFile returns the file that, in place of the last one given, takes back every
// replacement and brings no other change. It is "" if there is none.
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

// fits compares only the arguments that the evaluator gives as the plan has them.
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
