package runner

import (
	"context"
	"encoding/json"

	"github.com/hashicorp/terraform-exec/tfexec"
	tfjson "github.com/hashicorp/terraform-json"

	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/tfdiags"
)

// Validate returns the errors and warnings that the configuration has whatever
// the state and the variables are. An invalid configuration is no error.
func (p *Planner) Validate(ctx context.Context) (tfdiags.Diagnostics, error) {
	if p.root == nil {
		return nil, errReplayed
	}
	result, err := ask(ctx, p.root, question[*tfjson.ValidateOutput]{
		command: command{args: []string{"validate", "-no-color", "-json"}},
		library: func(ctx context.Context, tf *tfexec.Terraform) (*tfjson.ValidateOutput, error) {
			return tf.Validate(ctx)
		},
		parse: decode[tfjson.ValidateOutput], answersOnFailure: true,
	}.withStaticVars(p.root))
	if err != nil {
		return nil, err
	}
	return lists.Map(result.Diagnostics, tfdiags.FromJSON), nil
}

func decode[T any](stdout []byte) (*T, error) {
	var document T
	return &document, json.Unmarshal(stdout, &document)
}

// Graph returns the graph of a plan in the DOT language, with the edges of any
// cycle in red.
func (p *Planner) Graph(ctx context.Context) (string, error) {
	if p.root == nil {
		return "", errReplayed
	}
	return askSparingly(ctx, p, question[string]{
		command: command{args: []string{"graph", "-draw-cycles", "-type=plan"}},
		library: func(ctx context.Context, tf *tfexec.Terraform) (string, error) {
			return tf.Graph(ctx, tfexec.DrawCycles(true), tfexec.GraphType("plan"))
		},
		parse: func(stdout []byte) (string, error) { return string(stdout), nil },
	}.withStaticVars(p.root))
}
