package soak

import "path/filepath"

// lockOnAnotherPlatform gives one provider a hash that fits no package here.
func lockOnAnotherPlatform(e *estate, _ string) {
	const block, hash = `hashicorp/random" {`, "h1:AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA="
	e.brokenStack().Replace(lockFile, block, block+"\n  hashes = [\n    "+quote(hash)+",\n  ]")
}

// damageProvider replaces the root's link to a shared package with a package whose program cannot be executed.
func damageProvider(e *estate, _ string) {
	stack := e.brokenStack()
	programs, err := filepath.Glob(stack.Path(".terraform/providers/*/hashicorp/random/*/*/terraform-provider-*"))
	if len(programs) != 1 {
		e.t.Fatalf("the installed programs are %q, %v", programs, err)
	}
	program := stack.Read(programs[0])
	stack.Remove(filepath.Dir(programs[0]))
	stack.Write(programs[0], program)
}

func changeBackend(e *estate, _ string) {
	e.brokenStack().Write("backend.tf", backendBlock(localBackend, `path = "elsewhere.tfstate"`))
}
