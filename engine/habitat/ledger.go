package habitat

// Costs is the work done, account by account.
type Costs struct {
	Loading      int // a unit for each byte of the canonical experiment
	Scheduling   int
	Conditions   int
	Sensors      int
	MemoryReads  int
	MemoryWrites int
	Actions      int
	Messages     int
	Transfers    int
	Checking     int
	Draining     int
}

// Total returns the work done in all accounts.
func (c Costs) Total() int {
	return c.Loading + c.Scheduling + c.Conditions + c.Sensors + c.MemoryReads + c.MemoryWrites +
		c.Actions + c.Messages + c.Transfers + c.Checking + c.Draining
}

// A ledger charges work until its allowance is gone. After a refused charge, later charges add
// nothing, so code can make several charges and check once.
type ledger struct {
	Costs
	left    int
	refused bool
}

// charge adds n units to an account of l, or as many as are left, and reports
// whether all have been paid so far.
func (l *ledger) charge(account *int, n int) bool {
	*account += n
	l.left -= n
	if l.left < 0 {
		*account += l.left
		l.left, l.refused = 0, true
	}
	return !l.refused
}
