package backend

// remote keeps a state in HCP Terraform or a service like it, whether a cloud
// block or the remote backend names that.
type remote struct{ general }

func (remote) Traits() Traits { return Traits{LockOutlivesHolder: true, MayRunRemotely: true} }
