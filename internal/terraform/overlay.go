package terraform

import (
	"bytes"
	"errors"
	"fmt"
	"path"

	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/hcledit"
	"tfrepair/internal/terraform/tfconfig"
	"tfrepair/internal/terraform/tfstate"
)

// ErrOverlayHidden means that the engine cannot be made to read one of an overlay's files, so no plan was made.
var ErrOverlayHidden = errors.New("a speculative plan cannot include the change")

// An Overlay says how a speculative plan's files and state differ from the real
// ones. The engine sees it in a temporary directory, so nothing is ever put in the
// project, and nothing can be left there. The zero Overlay changes nothing.
type Overlay struct {
	// Files replaces or adds files, named relative to the root module. A file that is a link changes the link's
	// target. A nil content hides the file.
	Files map[string][]byte
	// State, if set, is used instead of the real state, which the engine then cannot access. A plan made with
	// it must not be applied.
	State *tfstate.State
}

// Append adds text to the end of one of the overlay's own files.
func (o *Overlay) Append(file, text string) {
	if o.Files == nil {
		o.Files = map[string][]byte{}
	}
	o.Files[file] = append(o.Files[file], text...)
}

// Declare adds blocks, such as import or moved, to the root module.
func (o *Overlay) Declare(blocks ...hcledit.Block) error {
	for _, block := range blocks {
		text, err := block.Text()
		if err != nil {
			return err
		}
		o.Append("tfrepair_overlay.tf", text)
	}
	return nil
}

// SetLifecycle overrides one lifecycle argument, such as "ignore_changes = all",
// in the block that declares the instance.
func (o *Overlay) SetLifecycle(config *tfconfig.Config, addr addrs.Address, argument string) {
	o.Override(config, addr, "lifecycle {\n    "+argument+"\n  }")
}

// Override replaces one argument or nested block, given as text, in the block that declares the instance.
func (o *Overlay) Override(config *tfconfig.Config, addr addrs.Address, setting string) {
	if config.Resource(addr) == nil {
		return
	}
	// Override files apply in order of name, and the last one wins.
	file := path.Join(config.Module(addr.Module).Dir, "zzzz_tfrepair_override.tf")
	text := fmt.Sprintf("resource %q %q {\n  %s\n}\n", addr.Type, addr.Name, setting)
	if !bytes.Contains(o.Files[file], []byte(text)) {
		o.Append(file, text)
	}
}

// Clone returns an overlay that can be added to without changing this one.
func (o *Overlay) Clone() Overlay {
	clone := Overlay{Files: map[string][]byte{}, State: o.State}
	for file, content := range o.Files {
		clone.Files[file] = bytes.Clone(content)
	}
	return clone
}
