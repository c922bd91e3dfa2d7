package risk

// Banners come in more languages than the rest, so these lists add Polish, Catalan and others.
var (
	cookieWords    = newPhraseList(`*cookie*, témoins, traceurs, ciasteczk*, galetes, クッキー, куки`)
	trackingNotice = newPhraseList(`
		value your privacy, respect your privacy, care about your privacy, privacy choices, privacy preference*, and our partners, legitimate interest
		access information on a device, tracking technologies
		ihre privatsphäre, und unsere partner, nos partenaires, votre vie privée, nuestros socios, nossos parceiros, nostri partner, onze partners`)
	usageNotice = newPhraseList(`
		we use, we also use, we and, we would like, we'd like, site uses, website uses, page uses, our use of, your consent, you agree, you consent
		accept cookies, allow cookies, uses cookies, stores cookies, cookies help us
		wir verwenden, wir nutzen, wir setzen, verwenden wir, nutzen wir, *seite verwendet, *seite nutzt, website verwendet, benutzt cookies
		nous utilisons, site utilise, utilizamos, usamos, sitio utiliza, web utiliza, site utiliza, site usa
		utilizziamo, usiamo, sito utilizza, sito usa, gebruikt cookies, wij gebruiken, we gebruiken, gebruiken we, gebruik van, używamy, korzysta*
		使用し, 利用し, 我们使用, 网站使用, 我們使用, 網站使用`)

	recipeWords = newPhraseList(`
		butter, flour, sugar, dough, oven, chocolate, eggs, mehl, zucker, teig, beurre, farine, sucre, harina, azúcar, farinha, farina`)

	rejectWords = newPhraseList(`
		reject*, deny, denied, declin*, refus*, disagree, disallow, opt out, disable*, turn off, block, *ablehn*, lehne, abgelehnt, verweiger*
		widersprech*, deaktivier*, rejet*, désactiv*, interdire
		rechaz*, deneg*, rebutj*, rexeit*, desactiv*, recus*, rejeit*, negar, rifiut*, nega, *weiger*, afwijz*, wijs, uitschakel*, odrzu*, odmów*
		odmaw*, odmít*, avvis*, afvis*, neka, hylkää, reddet*, отклон*, απόρριψη
		拒否, 同意しない, 同意しません, 許可しない, 拒绝, 拒絕, 不同意, 不接受, 거부`)
	consentWords = newPhraseList(`
		accept*, j'accept*, agree*, consent*, allow*, permit*, ok, okay, yes, enable*, akzept*, zustimm*, stimme*, einwillig*, einverst*, erlaub*
		zulass*, annehm*, autoris*, accord, d'accord, acept*, acuerdo, aceit*, concord*
		accett*, acconsent*, consens*, akkoord, toestaan, toestemming, aanvaard*, *akcept*, zgod*, zgadzam, zezw*, 同意, 接受, 允许, 許可`)
	acknowledgeWords = newPhraseList(`
		got it, understand, understood, continue, dismiss, close, verstanden, schließen, compris, fermer, entendido, entendi, cerrar, fechar, capito
		chiudi, begrepen, sluiten`)
	bareAcceptWords = newPhraseList(`
		^accept$, ^allow$, ^allow all$, ^ok$, ^okay$, got it, ^i understand, ^understood$, ^acknowledge$, ^akzeptieren$, ^verstanden$, ^accepter$
		compris$, ^aceptar$, ^entendido$, ^aceitar$, ^entendi$, ^accetta$, capito$, ^accepteren$, ^akkoord$`)
	trackingWords = newPhraseList(`*cookie*, track*, sell, share, volgen`)
	negationWords = newPhraseList(`
		not, dont, never, without, nicht, ohne, kein*, sans, pas, sin, sense, sem, não, senza, non, niet, zonder, geen, nie, bez`)
	trailingNegation = newPhraseList(`nicht, niet, pas`)
	spanishNegation  = newPhraseList(`no acept*, no accept*, no permit*, no consient*, no estoy de acuerdo, no cookies`)
	reassuranceWords = newPhraseList(`problem*, probleem, stress, bezwaar, souci*, worr*, mind, again, mehr, meer, plus`)
	essentialWords   = newPhraseList(`
		necess*, neccess*, essential*, required, mandatory, technical, functional, basic, minim*, strictly, *notwendig*, erforderlich*, essenziell*
		essentiell*, nötig*, technisch*, funktional*, essentiel*, requis, obligatoires, indispensables, techniques
		necesari*, esencial*, imprescindibles, técnic*, obligatorias, essencia*, essenzial*, tecnici, noodzakelijk*, essentiële, functione*
		verplichte, vereiste, benodigde, niezbędn*, wymagan*, konieczn*, nödvändig*, nødvendig*, nezbytn*
		必須, 必要, 必需`)
	onlyWords = newPhraseList(`
		only, just, nur, uniquement, seulement, solo, solamente, únicamente, només, apenas, somente, só, soltanto, alleen, enkel, tylko, wyłącznie
		のみ, 仅, 僅, 只`)
	optionalWords = newPhraseList(`
		option*, opcion*, marketing*, analy*, analí*, statisti*, estadístic*, advert*, ads, performance, recommended, additional, including, incl
		inkl, also, auch, aussi, ook, también, más, plus, unnecessary, 非必, 以外`)
	allWords     = newPhraseList(`all, alle*, tous, tout*, tod*, tutt*, wszystk*, すべて, 全て, 全部, 所有`)
	conjunctions = newPhraseList(`and, und, et, y, e, en, i, oraz`)
	bareNoWords  = newPhraseList(`
		^no$, ^nope$, ^no thank*, ^nein$, ^nein danke, ^non$, ^non merci, ^no gracias, ^não$, ^não obrigad*, ^no grazie, ^nee$, ^nee bedankt
		^nee dank*, liever niet, lieber nicht, ^nie$, ^nie dziękuję, ^いいえ$`)
	paidWords = newPhraseList(`
		subscri*, pay, buy, purchase, sign up, register, per month, ad free, *abo, *abonn*, bezahl*, kaufen, werbefrei, payer, payant, suscri*, pagar
		pago, paga, regist*, assin*, abbon*, betaal*, betalen, subskry*, 購読, 有料, 订阅, 付费`)

	// A control that only shows more is made of these words and no others, with at least one of the first.
	detailsWords = newPhraseList(`
		setting*, preferences, option*, manage, customi*, configur*, choose, detail*, purposes, vendors, partner*, policy, notice, statement, privacy
		more, imprint, *einstellungen, anpassen, verwalten, mehr, datenschutz*, *richtlinie, impressum
		param*, personnaliser, gérer, savoir, politique, ajustes, preferencias, opciones, personaliz*, gestionar, más, política, definições, gerir
		gerenciar, mais, impostazioni, preferenze, personalizza, gestisci, informativa
		*instellingen, voorkeuren, aanpassen, beheren, instellen, meer, *beleid, *verklaring, ustawienia, dostosuj, info*, 設定$, 詳細, 设置$
		了解更多`)
	fillerWords = newPhraseList(`
		cookie*, my, your, our, the, me, let, and, show, view, see, read, learn, change, edit, about, erfahren, anzeigen, en, plus, les, des, mes, de
		la, le, las, los, mis, saber, saiba, ver, di, i, lees, mijn, zelf`)
)
