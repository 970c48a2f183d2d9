// Screenshot opens the app on the demo's broken stack, and saves what it shows
// as docs/app.svg.
package main

import (
	"fmt"
	"image/color"
	"os"
	"path/filepath"
	"strings"

	"tfrepair/internal/lab"
	"tfrepair/internal/lab/screen"
)

func main() { os.Exit(lab.Standalone(screenshot)) }

func screenshot(t lab.T) {
	stack := lab.DemoStack(t, func(what string) { fmt.Println("#", what) })
	paper, ink := color.RGBA{0x14, 0x18, 0x1f, 0xff}, color.RGBA{0xe6, 0xed, 0xf3, 0xff}
	// The header names the root as the command line does.
	if err := os.Symlink(stack.Dir, filepath.Join(stack.Home, "prod")); err != nil {
		t.Fatalf("%v", err)
	}
	cmd := stack.Command("--chdir=prod")
	cmd.Dir = stack.Home
	app := screen.Start(t, cmd, screen.Options{Width: 104, Height: 26, Background: paper})
	app.Await("r rescan", "1 of 5")
	app.Type("j")
	app.Await("2 of 5", "tab other fix")

	if strings.Contains(app.Text(), filepath.Base(filepath.Dir(stack.Dir))) {
		t.Fatalf("the screen shows a path of this machine:\n%s", app.Text())
	}
	path := lab.Checkout(t, "docs", "app.svg")
	if err := os.WriteFile(path, []byte(app.SVG("tfrepair showing why a plan would replace a database", ink)),
		0o644); err != nil {
		t.Fatalf("%v", err)
	}
	app.Type("q")
	app.WantExit(2)
	fmt.Println("# Wrote", path)
}
