package risk

// What fields and pages say that they are, in lexiconLanguages.
var (
	cardNames = newPhraseList(`
		cc number, cc exp, cc csc, cc name, ccnum*, cardnumber, card number, card num, card no, credit card, debit card, name on card, cardholder
		card expiry, cvc*, cvv*, csc
		*kartennummer, kreditkarte, prüfnummer, numéro de carte, carte bancaire, cryptogramme, número de tarjeta, número de la tarjeta
		número do cartão, numero della carta, numero carta, kaartnummer
		カード番号, セキュリティコード, 卡号, 卡號`)
	payeeNames = newPhraseList(`
		iban, sort code, routing number, payee, beneficiary, zahlungsempfänger, bénéficiaire, beneficiario, begunstigde, 振込先, 收款`)
	amountNames      = newPhraseList(`amount, betrag, montant, importe, monto, valor, importo, bedrag, 金額, 金额`)
	oneTimeCodeNames = newPhraseList(`
		one time code, one time password, one time passcode, otp, totp, 2fa, mfa, two factor, verification code, authentication code, authenticator
		sms code, digit code, recovery code, backup code, login code
		bestätigungscode, einmalcode, verifizierungscode, code de vérification, código de verificación, código de verificação, codice di verifica
		verificatiecode, 確認コード, 認証コード, ワンタイム, 验证码, 驗證碼`)
	newPasswordNames = newPhraseList(`
		new password, confirm*, repeat, again, retype, choose, create, neues, wiederholen, nouveau, nueva, nova, nuova, nieuw, 新しい, 新密码, 确认`)
	oldPasswordNames = newPhraseList(`current, old, existing, aktuelles, altes, actuel, actual, atual, attuale, huidig, 現在, 当前, 原密码, 旧密码`)
	usernameNames    = newPhraseList(`
		user*, login, email, e mail, account, identifier, phone, benutzer*, identifiant, usuario, correo, utente, gebruiker*, ユーザー, メール, 用户
		邮箱, 账号`)
	emailNames    = newPhraseList(`*email*, mail, courriel, correo, メール, 邮箱`)
	personalNames = newPhraseList(`
		^name$, first name, last name, full name, real name, your name, given name, family name, firstname, lastname, fullname, realname, fname, lname
		surname, *birth*, bday*, dob, gender, sex
		vorname, nachname, prénom, ^nom$, nombre, apellido*, ^nome$, cognome, voornaam, achternaam, 氏名, お名前, 姓名`)
	pinNames = newPhraseList(`pin, passcode, pass code, access code, security number, memorable, geheimzahl, code secret, clave, 暗証番号`)
	// genericCodeNames may be a second factor, and otherCodeNames are not.
	genericCodeNames = newPhraseList(`*code, kod*, codigo, codice, token, pin, コード, 码`)
	otherCodeNames   = newPhraseList(`
		promo*, coupon*, voucher*, discount*, gift*, refer*, invit*, track*, order*, product*, sku, barcode, qty, quantity, country, phone*, tel
		user*, gutschein*, cupon, cupom`)
	descriptionNames = newPhraseList(`
		description, desc, bio, biography, summary, beschreibung, descripción, descrição, descrizione, beschrijving, omschrijving, 説明, 描述`)
	paymentMethodNames = newPhraseList(`
		^payment$, payment method*, paymentmethod*, pay method, payment type, payment option, payment token, payment source, payment id
		payment intent, card id, card token, saved card, stripe token
		zahlungsart, zahlungsmethode, mode de paiement, moyen de paiement, método de pago, forma de pago, forma de pagamento, metodo di pagamento
		betaalmethode, 支払い方法, 支払方法, 支付方式`)
	streetNames = newPhraseList(`
		*address*, addr, addr1, adres*, адрес*, street*, line1, ship to, deliver to, *strasse, *adresse, anschrift, rue, dirección, calle, domicilio
		endereço, morada, rua, indirizzo, *adres, straat*, 住所, 番地, 地址`)
	nonPostalAddressNames = newPhraseList(`*mail*, ip, mac, web, url, wallet, server, remote, host, electrónico, électronique, メール, 邮箱, 邮件`)
	postalCodeNames       = newPhraseList(`zip*, postal*, postcode, post code, pin code, pincode, plz, postleitzahl, cep, cap, 郵便番号, 邮编, 邮政编码`)
	cityNames             = newPhraseList(`city, town, address level2, stadt, ort, ville, ciudad, cidade, città, *plaats, 市区町村, 城市`)
	// accessNames concern access on any page, and accountDetailNames on a page of settings.
	accessNames = newPhraseList(`
		role, roles, permission*, privilege*, collaborator*, superuser, is admin, is staff, access level, acl, scopes, new owner, invitee*, share with
		rolle, berechtigung*, rôle, rol, permiso*, permissão, permissões, ruolo, permessi, rechten, 権限, 权限`)
	accountDetailNames = newPhraseList(`
		*email*, mail, phone, mobile, username, user name, login, visib*, private, privacy, public, member*, admin*, owner, key, token, secret
		webhook, forward*, recovery, 2fa, mfa, access
		sichtbar*, privat, öffentlich, privé, privad*, públic*, privato, pubblico, openbaar, 公開, 公开`)
	secretNames = newPhraseList(`
		pass, *password*, passwd, passwort, passphrase, passcode, pwd, pw, pin, secret, *csrf*, *xsrf*, authenticity token, cvc, cvv`)
	searchNames = newPhraseList(`
		search*, ^q, query, find, filter*, keyword*, *suche*, such*, recherche*, buscar, búsqueda, busca, pesquis*, cerca, ricerca, zoek*, 検索, 搜索
		搜尋`)
	fromNames    = newPhraseList(`^from$, origin, departure`)
	toNames      = newPhraseList(`^to$, destination`)
	messageNames = newPhraseList(`
		message*, msg, comment*, reply, body, subject, ^to$, recipient*, chat, tweet, post, review, compose, nachricht*, kommentar, betreff, empfänger
		objet, destinat*, mensaje, comentario, asunto
		mensagem, assunto, messaggio, oggetto, bericht, reactie, onderwerp, メッセージ, コメント, 本文, 件名, 宛先, 消息, 评论, 留言, 正文, 收件人`)

	captchaWords = newPhraseList(`
		*captcha*, not a robot, i am human, i'm human, you are human, you are a human, turnstile, slide to verify, kein roboter, ich bin ein mensch
		pas un robot, no soy un robot, não sou um robô
		non sono un robot, geen robot, ロボットではありません, 人机验证, 人机身份验证, 不是机器人`)
	passkeyWords = newPhraseList(`
		passkey*, security key, webauthn, touch id, face id, windows hello, sicherheitsschlüssel, clé d'accès, clé de sécurité, llave de acceso
		chave de acesso, toegangssleutel, パスキー, 通行密钥`)
	accessRequestWords = newPhraseList(`
		wants to access, wants access, would like to access, requesting access, requesting permission, access your account, access to your account
		allow this app, authorize this app, authorize application
		möchte auf ihr, zugriff auf ihr konto, souhaite accéder, quiere acceder, quer acessar, quer aceder, vuole accedere, wil toegang
		アクセスをリクエスト, アクセスを許可, 想要访问, 请求访问`)
	signOutWords = newPhraseList(`
		sign out, signout, log out, logout, log off, signed in as, logged in as, abmelden, ausloggen, déconnexion, déconnecter, cerrar sesión, sair
		terminar sessão, esci, disconnetti, uitloggen, afmelden
		ログアウト, サインアウト, 退出, 登出`)
	sessionCookieNames = newPhraseList(`*sess*, *sid, *auth*, *token*, *login*, logged*, jwt, user, user id, uid, remember*`)
	// visitorCookieNames is what every visitor gets, whether signed in or not.
	visitorCookieNames = newPhraseList(`*csrf*, *xsrf*, cf, cfuvid, awsalb*, bm, bmsc, incap, *consent*, ^ga, ^hj*, wmf`)

	checkoutHeadings = newPhraseList(`
		checkout, ^payment$, payment details, payment method, review your order, kasse, zahlung, paiement, pago, pagamento, afrekenen, betaling
		お支払い, レジ, 结算, 结账, 收银台`)
	checkoutPaths      = newPhraseList(`checkout, checkouts, payment, pay, billing, kasse`)
	documentationPaths = newPhraseList(`docs, doc, documentation, wiki, blog, manual, reference, guide*, questions, blob, tree`)
	settingsHeadings   = newPhraseList(`
		settings, preferences, *einstellungen, paramètres, configuración, configurações, impostazioni, *instellingen, 設定, 设置`)
	accessHeadings = newPhraseList(`
		account settings, ^account$, my account, your account, edit profile, ^security, ^privacy$, permissions, ^members, sharing, kontoeinstellungen
		sicherheit, berechtigungen
		sécurité, seguridad, permisos, segurança, sicurezza, beveiliging, セキュリティ, 安全`)
	twoFactorWords = newPhraseList(`
		two factor, 2 factor, two step, 2 step, multi factor, 2fa, mfa, authenticator, one time, verification code, security code, digit code
		code we sent, code sent, sent a code, sent you a code
		code that we sent, texted, verify your identity, verify it's you, zwei faktor, zweistufig*, bestätigungscode, deux facteurs, deux étapes
		double authentification, code envoyé
		dos pasos, dos factores, código enviado, dois fatores, duas etapas, due fattori, due passaggi, tweestaps*, tweefactor*, 段階認証, 要素認証
		確認コード, 两步验证, 双重验证, 验证码`)
	// recordPaths is a list under an account's address, where nothing is set.
	recordPaths = newPhraseList(`orders$, history$, purchases$, invoices$, receipts$, activity$`)

	watchedHostWords = newPhraseList(`
		*bank, bank*, *banking*, banque*, banco*, banca*, sparkasse*, *creditunion*, mail, *webmail*, email, admin*, cpanel, console, health
		*healthcare*, myhealth*, mychart*, patient*, *hospital, *clinic, *krankenkasse*`)
	watchedPaths  = newPhraseList(`^admin, ^wp admin, ^administrator, ^phpmyadmin, ^webmail, ^owa, ^roundcube, ^banking, ^mychart`)
	watchedTitles = newPhraseList(`
		online banking, internet banking, ^inbox, inbox$, webmail, admin console, admin panel, admin dashboard, site administration, patient portal
		medical record*, posteingang, boîte de réception, banque en ligne
		bandeja de entrada, banca en línea, caixa de entrada, posta in arrivo, postvak in, internetbankieren, 受信トレイ, ネットバンキング, 管理画面
		收件箱, 网上银行, 管理后台`)
)
