package eval_test

import (
	"bytes"
	"encoding/base64"
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"tfrepair/internal/attr"
	"tfrepair/internal/lab"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/runner"
)

var seed = flag.Uint64("seed", 1, "of the random expressions")

// The evaluator gives the engine's value, or says that it does not know. Where the
// engine gives an error, any value is wrong.
func TestTheEvaluatorAgreesWithTheConsole(t *testing.T) {
	const count = 6000
	random := rand.New(rand.NewPCG(*seed, 0))
	expressions := make([]string, count)
	var outputs, tried strings.Builder
	for i := range expressions {
		expressions[i] = expression(random, 1+i%3)
		fmt.Fprintf(&outputs, "output \"e%d\" { value = %s }\n", i, expressions[i])
		fmt.Fprintf(&tried, "try(jsonencode(%s), null),\n", expressions[i])
	}
	stack := lab.NewStack(t,
		lab.Files{"main.tf": operands, "m/main.tf": operandModule, "terraform.tfvars": operandValues})
	stack.Apply()
	stack.Plan("-out=plan")
	recording := runner.Recording{
		Plan: []byte(stack.Terraform("show", "-json", "plan").WantExit(0).Stdout), State: []byte(stack.State().Text),
	}
	answers := askConsole(t, stack, "[\n"+tried.String()+"]")

	stack.Write("outputs.tf", outputs.String())
	snapshot, err := runner.Replay(runner.Options{Dir: stack.Dir}, terraform.Engine{}, recording)
	if err != nil {
		t.Fatal(err)
	}
	var valid, agreed int
	for i, answer := range answers.Items() {
		got := snapshot.Output(fmt.Sprint("e", i)).Settings.Get("value")
		want, invalid := attr.Parse([]byte(answer.Text()))
		if invalid == nil {
			valid++
		}
		switch {
		case got.HasUnknown():
		// A plan's JSON shows a set as a list. Where that error is not caught, the plan fails on it.
		case invalid != nil && strings.Contains(expressions[i], "terraform_data.set"):
		case invalid != nil:
			t.Errorf("%s is an error, not %s", expressions[i], got)
		case !bytes.Equal(got.Reveal(), want.Reveal()):
			t.Errorf("%s is %s, not %s", expressions[i], want, got)
		default:
			agreed++
		}
	}
	// An evaluator that always says "unknown" is never wrong, so also require enough known results.
	if valid < count/4 || agreed < valid*3/4 {
		t.Errorf("of %d expressions %d are valid, and the evaluator knows %d", count, valid, agreed)
	}
	t.Logf("%d valid, %d known", valid, agreed)
}

// askConsole puts the expression in a local, because the console reads only one short line.
func askConsole(t *testing.T, stack *lab.Stack, expression string) attr.Value {
	t.Helper()
	stack.Write("question.tf", "locals {\nquestion = "+expression+"\n}\n")
	defer stack.Remove("question.tf")
	console := stack.TerraformCommand("console")
	console.Stdin = strings.NewReader("base64encode(jsonencode(local.question))\n")
	encoded := strings.Trim(lab.Exec(t, console).WantExit(0).Stdout, "\"\n")
	document, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil {
		t.Fatal(err)
	}
	return attr.OfJSON(document)
}
