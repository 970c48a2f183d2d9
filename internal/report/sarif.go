package report

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"tfrepair/internal/detect"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
)

// The part of SARIF 2.1.0 that code scanning reads.
type (
	sarifLog struct {
		Schema  string     `json:"$schema"`
		Version string     `json:"version"`
		Runs    []sarifRun `json:"runs"`
	}
	sarifRun struct {
		Tool struct {
			Driver sarifDriver `json:"driver"`
		} `json:"tool"`
		Invocations []sarifInvocation `json:"invocations"`
		Results     []sarifResult     `json:"results"`
	}
	sarifDriver struct {
		Name    string      `json:"name"`
		Version string      `json:"version,omitempty"`
		Rules   []sarifRule `json:"rules"`
	}
	sarifRule struct {
		ID       string    `json:"id"`
		Short    sarifText `json:"shortDescription"`
		Full     sarifText `json:"fullDescription"`
		Help     sarifText `json:"help"`
		Defaults struct {
			Level string `json:"level"`
		} `json:"defaultConfiguration"`
	}
	sarifText struct {
		Text     string `json:"text"`
		Markdown string `json:"markdown,omitempty"`
	}
	sarifInvocation struct {
		Successful    bool                `json:"executionSuccessful"`
		Notifications []sarifNotification `json:"toolExecutionNotifications,omitempty"`
	}
	sarifNotification struct {
		Level   string    `json:"level"`
		Message sarifText `json:"message"`
	}
	sarifResult struct {
		RuleID       string            `json:"ruleId"`
		RuleIndex    int               `json:"ruleIndex"`
		Level        string            `json:"level"`
		Message      sarifText         `json:"message"`
		Locations    []sarifLocation   `json:"locations"`
		Fingerprints map[string]string `json:"partialFingerprints"`
	}
	sarifLocation struct {
		Physical struct {
			Artifact struct {
				URI string `json:"uri"`
			} `json:"artifactLocation"`
			Region struct {
				StartLine int `json:"startLine"`
			} `json:"region"`
		} `json:"physicalLocation"`
		Logical []sarifName `json:"logicalLocations,omitempty"`
	}
	sarifName struct {
		Name string `json:"fullyQualifiedName"`
	}
)

var (
	sarifLevels = map[detect.Severity]string{detect.Error: "error", detect.Warning: "warning", detect.Info: "note"}
	// In a message, brackets start a link and braces a placeholder.
	sarifEscapes = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "{", "{{", "}", "}}")
)

// sarif leaves out fixed and ignored findings. An alert closes when its result is gone, and code scanning opens
// an alert even for a result that is marked as suppressed.
func (r Report) sarif(opts Options) sarifLog {
	run := sarifRun{Results: []sarifResult{}}
	run.Tool.Driver = sarifDriver{Name: "tfrepair", Version: opts.Version, Rules: lists.Map(opts.Rules, newSARIFRule)}
	var errs []sarifNotification
	for _, root := range r.Roots {
		if root.Error != "" {
			errs = append(errs, sarifNotification{
				"error", sarifText{Text: sarifEscapes.Replace(root.heading() + ": " + root.Error)},
			})
		}
		for _, f := range root.entries() {
			if f.Status != Fixed {
				run.Results = append(run.Results, f.sarif(root, opts.Rules))
			}
		}
	}
	run.Invocations = []sarifInvocation{{Successful: len(errs) == 0, Notifications: errs}}
	return sarifLog{Schema: "https://json.schemastore.org/sarif-2.1.0.json", Version: "2.1.0", Runs: []sarifRun{run}}
}

func newSARIFRule(rule detect.Rule) sarifRule {
	doc := strings.TrimSpace(rule.Doc)
	described := sarifRule{
		ID: rule.ID, Short: sarifText{Text: rule.Title}, Full: sarifText{Text: meaning(rule)},
		Help: sarifText{Text: doc, Markdown: doc},
	}
	described.Defaults.Level = sarifLevels[rule.Severity]
	return described
}

func (f Finding) sarif(root Root, rules []detect.Rule) sarifResult {
	// Code scanning does not show a result that has no location.
	at := under(root.Source.Repository, cmp.Or(f.origin(), addrs.Location{File: root.Source.Anchor}))
	var location sarifLocation
	location.Physical.Artifact.URI = (&url.URL{Path: at.File}).String()
	location.Physical.Region.StartLine = cmp.Or(at.Line, 1)
	if f.Address != "" {
		location.Logical = []sarifName{{f.Address}}
	}
	return sarifResult{
		RuleID: f.Rule, RuleIndex: slices.IndexFunc(rules, func(rule detect.Rule) bool { return rule.ID == f.Rule }),
		Level: sarifLevels[f.Severity], Message: sarifText{Text: sarifEscapes.Replace(f.message())},
		Locations: []sarifLocation{location},
		Fingerprints: map[string]string{
			"tfrepairFinding/v1": cmp.Or(root.Name, root.Source.Repository) + "|" + root.Workspace + "|" + f.ID,
		},
	}
}
