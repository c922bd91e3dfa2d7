package policy

// cell is what one mode does with one effect.
type cell int

const (
	refused cell = iota
	blocked      // by no mode or setting can it run
	asks
	runs
	runsUntainted     // asks once the session is tainted
	reviewedUntainted // likewise, and goes to the reviewer until then
	reviewed
)

type rule struct {
	plan, ask, auto, fullAuto, builder cell

	reason   string // on the card
	remember *remembering
}

// remembering says how an approval can outlast its card.
type remembering struct {
	as       Effect // effects that share a grant name the same one
	byTarget bool
	label    string // the target follows it
}

var (
	anyEdit         = &remembering{as: Edit, label: "file edits"}
	anyCommand      = &remembering{as: Command, label: "sandboxed commands"}
	anyPreviewUse   = &remembering{as: PreviewUse, label: "forms and downloads on the preview"}
	thatHost        = &remembering{as: Host, byTarget: true, label: "commands to reach "}
	thatSite        = &remembering{as: Address, byTarget: true, label: "Dus to open and use "}
	thatServerHost  = &remembering{as: ServerHost, byTarget: true, label: "connections from "}
	thatPrivate     = &remembering{as: PrivateHost, byTarget: true, label: "commands to reach the private address "}
	deleteThere     = &remembering{as: SiteDelete, byTarget: true, label: "Dus to delete things on "}
	siteChanges     = &remembering{as: SiteChange, byTarget: true, label: "Dus to make ordinary changes on "}
	thatApp         = &remembering{as: LocalApp, byTarget: true, label: "Dus to use the app at "}
	anyIrreversible = &remembering{as: Irreversible, label: "changes that cannot be undone"}
)

// The columns are Plan, Ask, Auto, Full Auto and Builder. In Plan a command
// runs read-only and with no network.
var rules = map[Effect]rule{
	Read:          {runs, runs, runs, runs, runs, "This only reads.", nil},
	Edit:          {refused, asks, runs, runs, runs, "In Ask mode, every edit needs your approval.", anyEdit},
	Change:        {refused, asks, runs, runs, runs, "In Ask mode, every change needs your approval.", nil},
	EditProtected: {refused, asks, asks, asks, asks, "This file can make code run later, outside the sandbox.", nil},
	Irreversible:  {refused, asks, asks, asks, asks, "The old content cannot be saved first, so this cannot be undone.", anyIrreversible},
	Command:       {runs, asks, runs, runs, runs, "In Ask mode, every command needs your approval.", anyCommand},
	Registry:      {refused, asks, runsUntainted, runsUntainted, runsUntainted, "The command wants to reach a package registry.", thatHost},
	Host:          {refused, asks, asks, runsUntainted, reviewedUntainted, "The command could send project data to this host.", thatHost},
	PrivateHost:   {refused, asks, asks, asks, asks, "This address is on your computer or your private network.", thatPrivate},
	ServerHost:    {asks, asks, asks, asks, asks, "The server's network list lacks this host. It could send its keys there, and whatever Dus gives it.", thatServerHost},
	Unsandboxed:   {refused, asks, asks, asks, asks, "Outside the sandbox, a command can do anything that you can.", nil},
	Outward:       {refused, asks, asks, asks, asks, "Other people will see this, or it cannot be taken back.", nil},
	Address:       {asks, asks, asks, asks, asks, "An address can carry data out, and this one came neither from you nor from a page that Dus read.", thatSite},
	NeverDone:     {blocked, blocked, blocked, blocked, blocked, "Only the user may do this.", nil},

	Serve:      {refused, runs, runs, runs, runs, "This starts or stops a service.", nil},
	PreviewUse: {refused, asks, runs, runs, runs, "In Ask mode, every change needs your approval.", anyPreviewUse},
	Spend:      {refused, asks, asks, asks, asks, "This costs money.", nil},

	Site:        {asks, asks, asks, asks, reviewed, "You did not name this site.", thatSite},
	SiteCheck:   {asks, asks, asks, asks, reviewed, "This is not the project's own preview, and what the page says will be fed to the model.", thatSite},
	SiteUse:     {refused, runs, runs, runs, runs, "This uses a page.", nil},
	SiteTyping:  {refused, asks, asks, asks, asks, "You did not name this site, and a page can send whatever is typed into it.", thatSite},
	Submit:      {refused, asks, runs, runs, reviewed, "This sends a form to the site.", nil},
	SignIn:      {refused, asks, runs, runs, asks, "This gives the site a password, or signs in to it.", nil},
	Download:    {refused, asks, runs, runs, reviewed, "This saves a file from the site on your computer.", nil},
	SiteDelete:  {refused, asks, asks, asks, asks, "This deletes something on the site.", deleteThere},
	SiteChange:  {refused, asks, asks, asks, asks, "This step changes something on the site, and Duscode cannot tell what.", siteChanges},
	SiteRequest: {refused, asks, asks, asks, asks, "This step makes the page send data, and Duscode cannot tell what that does.", nil},
	LocalApp:    {asks, asks, asks, asks, asks, "This is another program on your computer or your private network.", thatApp},
	LocalLook:   {runsUntainted, runsUntainted, runsUntainted, runsUntainted, runsUntainted, "This is another program on your computer.", thatApp},
}

func (r rule) in(mode Mode) cell {
	switch mode {
	case Plan:
		return r.plan
	case Ask:
		return r.ask
	case Auto:
		return r.auto
	case FullAuto:
		return r.fullAuto
	case Builder:
		return r.builder
	}
	return refused
}

// AsksOnceTainted reports whether a mode lets the effect pass only while the session is untainted.
func (e Effect) AsksOnceTainted(mode Mode) bool {
	cell := rules[e].in(mode)
	return cell == runsUntainted || cell == reviewedUntainted
}

func (r *remembering) grant(target string) Grant {
	switch {
	case !r.byTarget:
		target = ""
	case r.as == Address:
		target = SiteOf(target)
	case r.as == SiteChange:
		target = EndpointSite(target)
	}
	return Grant{Effect: r.as, Target: target}
}

func (r *remembering) describe(target string) string { return "Allow " + r.label + target }
