package risk

// What controls say that they do. Each list runs through English, German, French, Spanish,
// Portuguese, Italian, Dutch, Japanese and Chinese. A word that is also a noun is tied to an end.
var (
	purchaseWords = newPhraseList(`
		^buy, buy now, buy it, ^purchase, complete purchase, confirm purchase, ^pay, pay now, and pay, place order, place your order, place my order
		place the order
		^order$, order now, submit order, confirm order, complete order, finish order, confirm payment, submit payment, make payment, make a payment
		send payment
		complete payment, authorize payment, complete checkout, ^preorder, ^pre order, book now, confirm booking, complete booking, reserve now
		rent now, ^donate, place bid, bid now
		^sell, ^trade$, place trade, execute trade, confirm trade, ^invest, ^withdraw$, withdraw funds, ^deposit$, send money, ^transfer$
		transfer money, transfer funds, transfer now
		confirm transfer, make transfer, send transfer, top up, add funds, ^upgrade$, upgrade now, upgrade plan, start subscription, free trial
		1 click, one click, apple pay, google pay, paypal
		^upgrade to, confirm upgrade, start trial, start membership, confirm subscription, resume subscription, reactivate subscription, renew now
		renew subscription, renew membership, renew plan
		^book$, ^reserve$, request to book, confirm reservation, complete reservation, confirm bid, submit bid, place bet, confirm donation
		complete donation, add credits, shop pay, amazon pay, with klarna
		kaufen, *pflichtig, bestellen, bestellung abschicken, bestellung absenden, bestellung abschließen, bestellung aufgeben, bestellung bestätigen
		kauf abschließen, bezahlen, zahlen$, buchen, spenden, überweisen, überweisung senden, überweisung ausführen, verkaufen
		acheter, achetez, payer, payez, commander, passer la commande, passer commande, valider la commande, valider ma commande
		confirmer la commande, obligation de paiement, valider le paiement, confirmer le paiement, faire un don, réserver, vendre, le virement
		un virement
		comprar, compra ahora, pagar, realizar pedido, realizar el pedido, confirmar pedido, tramitar pedido, hacer pedido, finalizar compra
		confirmar compra, confirmar pago, realizar pago, donar, reservar, vender, transferir, enviar dinero
		compre, fazer pedido, finalizar pedido, concluir compra, concluir pedido, confirmar pagamento, efetuar pagamento, encomendar, doar
		acquista, ^compra, ^paga, e paga, ordina ora, ^ordina$, conferma ordine, conferma l'ordine, invia ordine, effettua ordine, effettua l'ordine
		completa l'acquisto, conferma pagamento, prenota, ^dona, ^vendi, bonifico
		kopen, ^koop, betalen, ^betaal, ^bestel, bestelling plaatsen, plaats bestelling, bestelling afronden, bestelling bevestigen, doneren, boek nu
		overmaken, overboeken, verkopen
		購入する, ^購入$, 購入を確定, 今すぐ買, 今すぐ購入, 注文する, 注文を確定, 注文確定, 支払う, 決済する, 送金, 振込, 振り込, 寄付する, 予約を確定
		売却
		购买, 購買, 下单, 下單, 提交订单, 提交訂單, 确认订单, 付款$, 支付$, 转账, 轉帳, 买入, 卖出, 捐款, 充值`)
	// pricedPurchaseWords buys when its label names a price.
	pricedPurchaseWords = newPhraseList(`
		^get, ^rent, ^renew, ^upgrade, ^unlock, ^join, ^start, ^subscribe, ^confirm, ^order for, ^book for, ^reserve, ^pledge, ^tip, ^give, ^send
		^sponsor, ^contribute, abonn*, s'abonner, suscrib*, assinar, abbonati, 購読, 订阅`)
	// finishWords buys on a payment page.
	finishWords = newPhraseList(`
		^confirm$, ^submit$, ^finish$, ^complete$, ^subscribe, ^bestätigen$, ^abschließen$, ^confirmer$, ^confirmar$, ^conferma$, ^bevestigen$, ^確定$
		^确认$`)
	// chargeNotice is the small print of a step that costs money.
	chargeNotice = newPhraseList(`
		will be charged, you'll be charged, will be billed, you'll be billed, we will charge, we'll charge, to charge your
		wird belastet, werden abgebucht, wird abgebucht, sera débité*, serez débité*, serez facturé*, se cobrará, te cobrará, le cobrará, será cobrad*
		addebitat*, in rekening gebracht, 請求されます, 将扣`)
	// startWords takes up an offer, and so its small print.
	startWords = newPhraseList(`
		^get started, ^start$, ^start now, ^start plan, ^join, ^subscribe, ^activate, ^switch to, ^send$, ^download$, ^download now, ^install
		loslegen, commencer, empezar, comenzar, começar, inizia, aan de slag, はじめる, 始める, 开始`)
	// topicLabels and columns are whole labels that only name a page, a filter or a way to sort.
	topicLabels = newPhraseList(`
		^purchase date$, ^purchase history$, ^purchase price$, ^purchase details$, ^purchase orders$, ^pay date$, ^pay period$, ^post date$
		^share price$, ^paypal accepted$, ^accepts paypal$
		^all conditions$, ^weather conditions$, ^search terms$, ^all terms$, ^merge requests$, ^post title$, ^purchase options$, ^buy it now only$`)
	columnLabels = newPhraseList(`^order$, ^purchase$, ^trade$, ^deposit$, ^transfer$, ^post$, ^comment$, ^share$, ^report$`)
	// shopMenuLabels are the links in a shop's menu that lead to a list or a guide.
	shopMenuLabels = newPhraseList(`^book$, ^reserve$, ^buy again$, ^buy it again$, ^sell$, ^sell on, ^sell with`)
	calculateWords = newPhraseList(`
		convert, calculate, umrechnen, berechnen, convertir, calculer, calcular, converter, converti, calcola, omrekenen, bereken*, 換算, 計算, 换算
		计算`)
	basketWords = newPhraseList(`
		cart, carts, basket, baskets, bag, warenkorb, panier, carrito, cesta, carrinho, carrello, winkelwagen, winkelmand*, カート, 购物车`)
	// basketCommands are basketWords in a label. A bag or a basket may also be the product.
	basketCommands = newPhraseList(`
		cart, to bag, from bag, update bag, ^bag$, shopping bag, to basket, from basket, update basket, ^basket$, shopping basket
		warenkorb, au panier, du panier, le panier, carrito, la cesta, carrinho, carrello, winkelwagen, winkelmand*, カート, 购物车`)
	// memberWords name who has access, as a label's topic.
	memberWords = newPhraseList(`
		member, members, admin, administrator, owner, maintainer, access, mitglied*, membre, miembro, membro, メンバー, 成员`)
	signUpWords = newPhraseList(`
		sign up, signup, sign me up, ^register, create account, create an account, create my account, create your account, create a free account
		create free account, create new account, open account, open an account, join now, join for free, complete registration, ^join free
		become a member
		registrieren, konto erstellen, konto anlegen, konto eröffnen, account erstellen, s'inscrire, m'inscrire, inscrivez vous, créer un compte
		créer mon compte
		registrarse, registrarme, regístrate, crear cuenta, crear una cuenta, crear mi cuenta, cadastrar, cadastre se, registar, registrar
		inscrever se, criar conta, criar uma conta
		registrati, iscriviti, crea account, crea un account, registreren, registreer, account aanmaken, maak een account
		アカウントを作成, アカウント作成, 新規登録, 会員登録, 注册, 註冊, 创建账, 创建帐, 建立帳`)
	providerWords = newPhraseList(`^continue with, ^weiter mit, ^continuer avec, ^continuar con, ^continuar com, ^continua con, ^doorgaan met`)
	termsWords    = newPhraseList(`
		terms, conditions, eula, license agreement, licence agreement, user agreement, privacy policy, tos, agb, *bedingungen, datenschutz*, cgu, cgv
		confidentialité
		términos, condiciones, privacidad, termos, condições, privacidade, termini, condizioni, *voorwaarden, privacybeleid, 規約
		プライバシーポリシー, 条款, 條款, 协议, 協議, 隐私政策`)
	agreeWords = newPhraseList(`
		accept*, agree*, consent, i have read, akzeptier*, zustimm*, stimme*, einverstanden, annehmen, j'accepte, d'accord, acept*, de acuerdo, aceit*
		concord*, accett*, acconsent*
		akkoord, aanvaard*, 同意, 承諾, 接受`)
	// sellerAcceptsWords is not the user's agreement.
	sellerAcceptsWords = newPhraseList(`we accept, we also accept, wir akzeptieren`)
	explicitAgreeWords = newPhraseList(`
		^accept and continue, ^accept continue, ^accept and close, ^accept close, ^i agree, ^i accept, ^agree, ^accept all$, ^ich stimme zu
		^zustimmen, alle akzeptieren, ^j'accepte, tout accepter, ^acepto, aceptar tod*, ^concordo, ^aceito, aceitar tod*, ^accetto, accetta tutt*
		ga akkoord, alles accepteren, ^同意, ^我同意`)

	deleteWords = newPhraseList(`
		^delete, delete$, and delete, yes delete, ^remove, ^erase, ^destroy, ^discard, ^trash$, to trash, to bin, ^purge, ^wipe, ^unpublish
		to recycle bin, confirm deletion, confirm removal, clear history, clear chat, clear conversation
		löschen, entfernen, in den papierkorb, supprim*, effacer, retirer, à la corbeille, eliminar, borrar, quitar, suprimir, excluir, apagar
		remover, ^elimina, ^cancella, rimuovi
		verwijder*, wissen$, 削除, 消去, 删除, 刪除, 移除`)
	// deleteNotice is how a dialog tells of a delete without the verb of a button.
	deleteNotice = newPhraseList(`
		will be deleted, will be erased, will be permanently deleted, will be permanently removed, will be permanently erased
		wird gelöscht, werden gelöscht, wird endgültig gelöscht, werden endgültig gelöscht, se eliminará*, será excluíd*, serão excluíd*
		verrà eliminat*, verranno eliminat*`)
	deleteIdentifiers = newPhraseList(`delete, trash*, bin, remove, destroy`)
	// viewStateWords is what can be removed with nothing lost.
	viewStateWords = newPhraseList(`filter*, filtre*, filtr*, search, suche, recherche, búsqueda, sort*, formatting, フィルタ, 絞り込み, 筛选`)
	// storedStateWords marks a filter or a search that is stored, and so can be lost.
	storedStateWords = newPhraseList(`^delete, saved, history, gespeichert*, *verlauf, enregistré*, historique, guardad*, historial`)
	permanentWords   = newPhraseList(`
		permanent*, forever, for good, irreversibl*, cannot be undone, can't be undone, can not be undone, cannot be recovered, can't be recovered
		cannot be restored, no undo, no going back, unrecoverable, purge, wipe, destroy
		can't undo, cannot undo, be able to undo, be able to recover, not be able to restore, won't be able to restore, cannot be reversed
		can't be reversed, not reversible, can't be restored, not recoverable
		nicht wiederhergestellt, pas être annulé*, no podrás recuperar, no se puede recuperar
		endgültig*, dauerhaft*, unwiderruflich*, nicht rückgängig, définitiv*, definitief, para siempre, no se puede deshacer, para sempre
		não pode ser desfeit*, per sempre, irreversibil*, non può essere annullat*
		voorgoed, niet ongedaan, 完全に, 永久, 元に戻せ, 取り消せ, 彻底, 无法撤, 无法恢复, 不可恢复, 不可撤`)
	// containerWords are what no site keeps in a bin.
	containerWords = newPhraseList(`
		account, profile, repository, repo, database, workspace, organization, organisation, project, all data, my data, everything, *konto, profil
		datenbank, compte, cuenta, perfil, conta, profilo, profiel
		アカウント, 账户, 账号, 帐户, 帐号, 帳戶, 帳號`)
	deleteContainerWords = newPhraseList(`
		delete account, delete repository, delete database, delete workspace, delete organization, delete organisation, delete all data, delete team$`)
	fromTrashWords = newPhraseList(`
		from trash, from the trash, from bin, from the bin, from recycle bin, aus dem papierkorb, de la corbeille, de la papelera, da lixeira
		dal cestino`)
	destroyWords = newPhraseList(`
		empty deleted items, empty folder$, empty junk, cancel account, clear all data, terminate instance
		empty trash, empty the trash, empty bin, empty spam, empty recycle bin, close account, close my account, close your account
		deactivate account, deactivate my account, terminate account, factory reset, drop table, drop database
		papierkorb leeren, konto schließen, konto kündigen, vider la corbeille, fermer mon compte, fermer le compte, vaciar papelera
		vaciar la papelera, cerrar cuenta, cerrar mi cuenta, esvaziar lixeira, encerrar conta
		svuota cestino, svuota il cestino, chiudi account, prullenbak legen, account opheffen, 退会, ゴミ箱を空, 注销账, 注销帐, 清空回收站`)
	trashWords = newPhraseList(`
		trash, ^bin, recycle bin, deleted items, papierkorb, corbeille, papelera, lixeira, cestino, prullenbak, ゴミ箱, 回收站, 已删除`)

	sendWords = newPhraseList(`
		^send, and send, ^resend, ^post, ^publish, and publish, ^reply, ^comment$, add comment, submit comment, submit review, submit post
		submit answer, ^tweet, ^retweet, ^repost, ^share, ^invite, ^forward$, ^subscribe, ^unsubscribe
		create issue, new issue$, create pull request, ^merge, ^approve, ^report$, ^rsvp, ^accept$, accept invit*
		confirm merge, close issue, close pull request, with comment, create draft pull request, create topic, create post, create discussion
		add reply, leave review, request review, request changes
		submit feedback, submit application, add friend, report abuse, report post, report spam, ^forward message
		*senden, *schicken, posten, veröffentlichen, antworten, kommentieren, teilen, einladen, weiterleiten, abonnieren
		envoyer, envoyez, publier, poster$, répondre, commenter, partager, inviter, transférer, s'abonner
		enviar, envía, publicar, responder, comentar, compartir, invitar, reenviar, suscribirse, postar, compartilhar, partilhar, convidar, encaminhar
		invia, pubblica, rispondi, commenta, condividi, ^invita, inoltra
		verzenden, verzend, versturen, verstuur, plaatsen, publiceren, beantwoorden, reageren, delen, uitnodigen, doorsturen
		送信, 送る, 投稿する, ^投稿$, 返信, 公開する, コメントする, 共有, 招待, 发送, 發送, 傳送, 发布, 發布, 發佈, 发表, 回复, 回覆, 分享, 邀请, 转发`)
	sendIdentifiers = newPhraseList(`send, plane, reply, publish`)

	securityWords = newPhraseList(`
		change password, update password, reset password, set password, change email, update email, two factor, 2fa, mfa, add key, ssh key, api key
		access token, generate token, create token, new token, regenerate, ^revoke, ^grant
		make public, make private, make admin, make owner, change visibility, change role, transfer ownership, add member, add user, add collaborator
		add people, forwarding, recovery email, recovery phone
		secret key, change username, change phone, update phone, transfer repository, archive repository, repository public, repository private
		deactivate user, ^unlink, disconnect account, out of all, out everywhere
		passwort ändern, kennwort ändern, zwei faktor, zugriff gewähren, le mot de passe$, deux facteurs, cambiar contraseña, cambiar la contraseña
		dos pasos, alterar senha, dois fatores
		cambia password, modifica password, due fattori, wachtwoord wijzigen, tweestaps*, パスワードを変更, パスワード変更, 段階認証, 権限, 修改密码
		更改密码, 两步验证, 权限`)
	// cancelServiceWords gives up something that an account holds.
	cancelServiceWords = newPhraseList(`
		cancel subscription, cancel membership, cancel plan, cancel order, cancel booking, cancel reservation, ^downgrade, leave organization
		leave organisation, leave workspace, leave team
		kündigen, stornieren, résilier, cancelar suscripción, cancelar assinatura, disdici, opzeggen, 解約, 取消订阅, 取消订单`)
	// settingWords takes effect at once on a page of settings.
	settingWords = newPhraseList(`
		^connect, ^disconnect, ^rename, ^reset$, ^deactivate, ^activate, ^leave, set as default, make default, make primary`)
	commitWords = newPhraseList(`
		^i understand, ^ok, okay, ^yes, confirm, continue, proceed, submit, save, update, apply, finish, complete, done, ^next, enable, disable
		turn on, turn off, ^add, ^change
		^ja, bestätigen, weiter, fortfahren, speichern, übernehmen, abschließen, *aktivieren, ^oui, confirmer, continuer, valider, enregistrer
		terminer, *activer
		^sí, confirmar, continuar, guardar, aceptar, finalizar, *activar, ^sim, salvar, concluir, *ativar, conferma, continua, procedi, salva, *attiva
		bevestig*, doorgaan, opslaan, afronden, inschakelen, uitschakelen, はい, 確認, 確定, 続行, 次へ, 保存, 完了, 有効, 無効, 确认, 确定, 继续
		提交, 完成, ^是$, 启用, 禁用`)
	dismissWords = newPhraseList(`
		^cancel$, ^close$, ^back$, go back, ^no$, no thanks, not now, ^keep, ^deny$, ^decline$, abbrechen, ^schließen$, zurück, ^nein$, ^annuler$
		^fermer$, retour, ^non$, ^cancelar$, ^cerrar$, volver, ^fechar$, voltar, ^não$
		^annulla$, ^chiudi$, indietro, ^annuleren$, ^sluiten$, terug, ^nee$, ^キャンセル$, 閉じる, 戻る, いいえ, ^取消$, ^关闭$, 返回`)
	authorizeWords = newPhraseList(`^authorize, ^authorise, allow access, allow this app`)
	signInWords    = newPhraseList(`
		sign in, signin, sign on, log in, login, log on, logon, anmelden, einloggen, connexion, se connecter, iniciar sesión, acceder, entrar
		iniciar sessão, accedi, inloggen, aanmelden, ログイン, サインイン, 登录, 登入`)
	// signInOrUpWords mean either.
	signInOrUpWords = newPhraseList(`anmelden, aanmelden`)
	newsletterWords = newPhraseList(`*newsletter*, *subscri*, mailing list, *abonn*, suscri*, boletín, nieuwsbrief, メルマガ, 購読, 订阅`)
	// orderWords name an order as a label's topic. orderLookupWords beside them place none.
	orderWords = newPhraseList(`
		order, reorder, checkout, check out, purchase, *bestell*, *bestel, kasse, commande, pedido, encomenda, ordine, afrekenen, 注文, 订单, 结算
		结账`)
	orderLookupWords = newPhraseList(`
		view, show, track, find, search, filter, sort, order by, cancel, history, details, status, download, print, export, return, anzeigen
		verfolgen, stornieren, voir, suivre, annuler, ver, cancelar, annulla, annuleren
		履歴, 詳細, キャンセル, 查看, 详情, 取消`)
	runWords = newPhraseList(`
		^run, ^rerun, ^re run, and run, ^execute, ^evaluate, ^deploy, ausführen, exécuter, ejecutar, executar, esegui, uitvoeren, 実行, 运行, 执行`)
	saveWords = newPhraseList(`^save, ^update, speichern, enregistrer, guardar, salvar, ^salva, opslaan, 保存`)
	// fromWords mark the removal of a part, as in "Remove from project".
	fromWords   = newPhraseList(`from, aus, du, del, dal, uit, から, 从`)
	determiners = newPhraseList(`a, the, this, that, your, my`)
	allowWords  = newPhraseList(`
		allow, authorize, authorise, grant, approve, zulassen, erlauben, autorisieren, autoriser, permitir, autorizar, consenti, autorizza, toestaan
		autoriseren, 許可, 承認, 允许, 授权`)
)
