package backend

// http keeps a state behind a REST service, such as GitLab. The protocol can take
// a lock and release it, but has no request that reads one, and none for versions.
type http struct{ general }

func (http) Traits() Traits { return Traits{LockOutlivesHolder: true} }
