// Tool prints the path of a pinned program, which it installs on first use.
//
// Usage:
//
//	tool NAME
package main

import (
	"context"
	"fmt"
	"os"
	"slices"

	"tfrepair/internal/lab/tools"
)

func main() {
	path, err := find(os.Args[1:])
	if err != nil {
		fmt.Fprintln(os.Stderr, "tool:", err)
		os.Exit(1)
	}
	fmt.Println(path)
}

func find(args []string) (string, error) {
	i := slices.IndexFunc(tools.All, func(t tools.Tool) bool { return slices.Equal(args, []string{t.Package}) })
	if i < 0 {
		return "", fmt.Errorf("name one of %v, without its version", tools.All)
	}
	cache, err := tools.UserCache()
	if err != nil {
		return "", err
	}
	return cache.Path(context.Background(), tools.All[i])
}
