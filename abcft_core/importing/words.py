"""The words in headers that suggest a role. They only suggest: the values may veto them."""

import unicodedata


def fold(text: str) -> str:
    """Lower case, without accents."""
    letters = unicodedata.normalize("NFKD", text.casefold().replace("ı", "i").replace("đ", "d"))  # noqa: RUF001
    plain = "".join(letter for letter in letters if not "\u0300" <= letter <= "\u036f")
    return unicodedata.normalize("NFC", plain)


def wordlist(text: str) -> dict[str, int]:
    """Words with their rank: where two columns compete, the earlier word wins."""
    return {word: rank for rank, word in enumerate(dict.fromkeys(fold(text).split()))}


REVIEWER = wordlist("""user uid reviewer reader author rater respondent commenter benutzer nutzer
    autor bewerter utilisateur auteur usuario utente autore gebruiker anvandare bruger bruker
    uzytkownik kullanici pengguna responden пользователь автор 用户 用戶 昵称 作者 评论者 评论人
    ユーザー ユーザ 投稿者 사용자 작성자""")
PERSON = wordlist("""customer guest member participant panelist panellist assessor taster attendee
    rider learner listener viewer client consumer buyer shopper passenger traveller traveler visitor
    diner student patient employee person critic player recipient account profile nickname nick
    pseudo screen login email mail kunde kunden gast teilnehmer cliente huesped ospite klant kund
    klient musteri contributor клиент гость 顾客 客户 会员 买家 顧客 고객 닉네임 계정""")
USER = wordlist(" ".join([*REVIEWER, *PERSON]))
ITEM = wordlist("""item iid product asin sku hotel restaurant airline business listing offering
    property accommodation movie film isbn book beer wine dish game album drug professor prof
    teacher instructor doctor course venue store shop branch outlet company employer firm bank
    hospital clinic school university attraction tour cafe resort hostel session workshop event
    restoran lugar assureur insurer lounge airport car vehicle model app application entity produkt
    artikel unterkunft filiale betrieb unternehmen firma produit article etablissement magasin
    entreprise societe producto articulo restaurante tienda empresa establecimiento alojamiento
    pelicula prodotto albergo ristorante struttura produto filme loja hotell restaurang restauracja
    otel urun produk tempat toko товар продукт отель гостиница ресторан фильм 업체 景区 商品 产品
    酒店 餐厅 电影 景点 店铺 店舗 店 ホテル 상품 호텔 영화""")
ITEM_OR_SEGMENT = wordlist("""place location site brand destination provider vendor seller supplier
    agent subject facility standort""")
ID = wordlist("""id key code no nr num number nummer numero uuid guid uid oid pid hash ref
    identifiant 编号""")
LINK = wordlist("url link href uri")
NAME = wordlist("""name title label nom nombre nome naam namn nazwa nama adi titel название имя 名称
    名字 姓名 名 명 이름""")
OVERALL = wordlist("""overall osat gesamt gesamtnote gesamtbewertung gesamturteil gesamteindruck
    global globale globalement general generale geral complessivo totaal ogolna genel keseluruhan
    общая целом 总分 总体 总评 整体 综合 総合 종합 전체 전반적""")
RATING = wordlist("""rating ratings score scores stars star rate grade mark bewertung note sterne
    etoiles nota puntuacion valoracion calificacion estrellas estrelas voto stelle valutazione
    punteggio avaliacao cijfer beoordeling betyg ocena puan yildiz bintang penilaian nilai skor
    оценка рейтинг 评分 评级 評分 星级 打分 得分 評価 評価点 평점 별점 تقييم التقييم satisfaction
    satisfied satisfaccion satisfacao zufriedenheit kepuasan csat 满意度 満足度 만족도 total""")
SENTIMENT = wordlist(
    "sentiment polarity opinion sentimiento sentimento sentimen polaridad stimmung"
)
ANSWER = wordlist("value answer response label wert valeur valor valore")
ASPECT = wordlist("""aspect aspects criterion criteria aspekt kriterium aspecto criterio critere
    aspetto аспект критерий""")
ASPECT_OR_SEGMENT = wordlist("""category attribute feature dimension facet question topic variable
    metric theme factor kategorie merkmal frage categorie categoria pregunta""")
COMMON_ASPECT = wordlist("""food service value location room rooms cleanliness staff quality comfort
    ambience ambiance atmosphere taste price delivery""")
DATE = wordlist("""date published posted created submitted reviewed timestamp datetime time recorded
    completion day datum zeitstempel fecha data dato tarih tanggal horodateur дата 日期 时间 日付
    날짜 작성일 month year ts when create submit publish ctime""")
OTHER_DATE = wordlist("""visit visited stay stayed travel flown check checkin checkout arrival
    departure purchase order start started experience updated modified edit edited last""")
NOT_REVIEW_DATE = wordlist("""birth dob born joined join since signup registered scraped scrape
    scraping crawled crawl exported release released opened synced loaded ingested extracted
    collected fetched retrieved etl 爬取 采集 注册""")
YEAR = wordlist("year jahr annee ano anno tahun 年 년")
MONTH = wordlist("month monat mois mes mese bulan 月 월")
DAY = wordlist("day tag jour dia giorno 日")
REVIEW = wordlist("review comment response submission survey recommendation opinion 评论 评价")
TEXT = wordlist("""text content comment comments body review reviews feedback opinion remarks
    suggestions kommentar commentaire avis comentario comentarios texto resena commento recensione
    opmerking ulasan komentar yorum отзыв текст 评论 评价 内容 本文 口コミ 리뷰 내용 notes""")
TITLE = wordlist("""title headline header heading summary subject titel titre titulo titolo judul
    baslik заголовок 标题 タイトル 제목""")
LIKED = wordlist("""liked pros pro likes like positive positives advantages good best gut positiv
    love avantage avantages достоинства плюсы 优点 장점""")
DISLIKED = wordlist("""disliked cons con contra dislikes dislike negative negatives disadvantages
    bad worst least schlecht negativ hate inconvenient inconvenients недостатки минусы 缺点 단점""")
REPLY = wordlist("""reply replies replied owner developer antwort reponse respuesta resposta
    risposta balasan ответ 回复 返信 返答 답글""")
COPY = wordlist("""translated translation translate ubersetzung traduit traduction traduccion
    traducao перевод 翻译 clean cleaned processed preprocessed tokens tokenized stemmed lemmatized
    normalized summarised summarized generated""")
HOLDER = wordlist("reviews review comments data results responses records items avis")
SEGMENT = wordlist("""type segment group class category country nationality region city state gender
    sex purpose channel language lang tier cabin trip cuisine department plan source platform
    version status reiseart land stadt pays ville pais ciudad tipo typ""")
PRIVATE = wordlist("""url link href uri ip email mail phone address photo image avatar name first
    last title token""")
AVERAGE = wordlist("avg average mean aggregate aggregated promedio moyenne durchschnitt 平均")
NAMING = (ID, NAME, LINK)
PERSONAL = NAME.keys() - TITLE.keys() - {"label"}
IMPORTANCE = wordlist("importance important wichtig wichtigkeit importante importancia 重要 중요")
COUNT = wordlist("""count counts cnt votes vote likes upvotes downvotes thumbs photos pictures
    images reviews comments replies followers friends contributions words nights age alter edad
    idade usia umur year month day week weekday index idx row seq lat latitude lon lng longitude
    duration finished status nps recommend recommends recommended verified gender sex timestamp date
    version nachte anzahl jahr nuits annee noches ano notti eta 数 数量 年龄 点赞""")
FACT = wordlist("""days weeks months years hour minutes mins seconds sec qty amount guests adults
    children kids persons pax travellers travelers visits stays orders rank zip postcode confidence
    probability abv usd eur gbp km miles spend spent paid bill revenue income discount booked
    purchased bedrooms type class tier group segment category wave quarter semester region country
    city state department channel nationality education occupation personen personas passengers
    helpful useful funny cool comensales covers accommodates played std cluster topic""")
# Facts when they stand alone, but "Opening hours" and "Noise level" are aspects.
FACT_ALONE = wordlist("""length time level hours quantity people position page floor progress table
    tip tenure season episode credits""")
FILLERS = wordlist("""the your of de del do da du des la le di l info details display full unique e
    review parent anonymized anonymised hashed 评论 的""")
