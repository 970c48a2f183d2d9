package repair

// Editable returns why a change to a file that a finding names would not last, or nil.
func (s *Session) Editable(file string) error {
	if s.pass == nil {
		return nil
	}
	return s.masker.MaskError(s.pass.Editable(file))
}
