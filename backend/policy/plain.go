package policy

import "cmp"

// plainReasons are for Builder mode, whose user may not be a programmer.
var plainReasons = map[Effect]string{
	EditProtected: "Dus wants to change a file that can start programs on your computer later. Allow it only if you asked for that.",
	Registry:      "Dus wants to download ready-made code for your project.",
	Host:          "Dus wants to connect to another computer on the internet, which could receive parts of your project.",
	PrivateHost:   "Dus wants to connect to something on your computer, or on your home or office network.",
	Unsandboxed:   "Dus wants to run a program with no protection around it. It could read or change any of your files.",
	Address:       "Dus wants to visit a website that you did not mention. The site will see everything in the address below.",
	Site:          "Dus wants to visit a website that you did not mention.",
	SiteTyping:    "Dus wants to type the text below on a website that you did not mention. The site can read it at once.",
	Submit:        "Dus wants to send the form below to the website.",
	SignIn:        "Dus wants to sign in to this website. Allow it only if you asked for that.",
	SiteChange:    "The website is about to save or change something in your name. What it would send is below.",
	SiteRequest:   "The website is about to save or send something in your name. What it would send is below.",
	LocalApp:      "Dus wants to open another program on your computer, or on your home or office network.",
}

const plainTaintedReason = " Dus has read things that strangers wrote, so check that this is what you want."

// plainReason words an act for a Builder card. A tool's own wording stands.
func plainReason(act Act) string {
	return cmp.Or(act.Reason, plainReasons[act.Effect], rules[act.Effect].reason)
}
