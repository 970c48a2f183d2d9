package backend

// remote keeps a state in HCP Terraform or a service like it, whether a cloud
// block or the remote backend names that.
type remote struct{ general }

// The ID that force-unlock takes is the workspace's name, which is the same for every holder.
func (remote) Traits() Traits {
	return Traits{
		LockOutlivesHolder: true, LockInfoIsCallers: true, MayRunRemotely: true,
		ReleaseByHand: "The workspace's page names the run or the user that holds the lock. " +
			"Once you know that nothing is running, unlock the workspace there.",
	}
}
