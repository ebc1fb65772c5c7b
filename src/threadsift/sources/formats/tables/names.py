"""What trackers, app stores and teams call their columns: by a whole name, or else by the words in it."""

import re
from enum import IntEnum, auto
from functools import lru_cache

from threadsift.sources.spelling import folded, word_list


class Field(IntEnum):  # which hashes much faster than an Enum
    TITLE = auto()
    SUMMARY = auto()  # Jira's title; beside a title, a body
    NAME = auto()  # a title or a person, as its values show
    BODY = auto()
    TEXT = auto()  # a body, unless there is a better one
    STEPS = auto()  # goes under the body
    COMMENT = auto()  # the body, if there is no other
    REPLY = auto()  # a comment, but never the body
    COMMENT_AUTHOR = auto()
    COMMENT_DATE = auto()
    COMMENT_VOTES = auto()
    COMMENT_ID = auto()
    COMMENT_COUNT = auto()
    PRIVATE_NOTE = auto()
    PRIVATE = auto()  # a mark on the whole row
    PUBLIC = auto()
    ACCESS = auto()  # only a word such as "Restricted" marks the row
    KEY = auto()
    ID = auto()
    PROJECT = auto()
    AUTHOR = auto()
    URL = auto()
    STATUS = auto()
    STATUS_CATEGORY = auto()
    RESOLUTION = auto()
    TYPE = auto()
    LABELS = auto()
    COMPONENTS = auto()
    MILESTONE = auto()
    DUPLICATE_OF = auto()
    PULL_REQUEST = auto()
    VOTES = auto()
    SCORE = auto()  # votes or a rating, as the table shows
    RATING = auto()
    CREATED = auto()
    UPDATED = auto()
    CLOSED = auto()
    ASSOCIATION = auto()
    IS_BOT = auto()
    KIND = auto()
    MARKUP = auto()
    OTHER = auto()  # may be wordy, but is not the thread's text


# Where a table has several names of one field, the earlier wins.
_NAMES = {
    Field.TITLE: (
        "title, subject, headline, heading, short description, short_desc, short summary, brief summary,"
        "one line summary, titel, betreff, thema, überschrift, titre, intitulé, sujet, objet, título,"
        "asunto, assunto, titolo, oggetto, onderwerp, tytuł, temat, předmět, ämne, rubrik, emne, otsikko, aihe, tárgy,"
        "başlık, konu, заголовок, название, タイトル, 題名, 件名, 标题, 主题, 標題, 主旨, 제목"
    ),
    Field.SUMMARY: (
        "summary, zusammenfassung, résumé, resumen, resumo, sumário, riepilogo, sommario, samenvatting, podsumowanie,"
        "souhrn, shrnutí, súhrn, sammanfattning, sammendrag, oversigt, yhteenveto, összefoglalás, összegzés, özet,"
        "rezumat, kokkuvõte, тема, резюме, сводка, краткое описание, 要約, 概要, 摘要, 요약"
    ),
    Field.NAME: "name, feature, issue, task, item, topic, full name, nom, nombre, nome, naam, имя, 名前, 姓名, 이름",
    Field.BODY: (
        "body text, body, description text, description, review text, selftext, desc, beschreibung, descripción,"
        "descrição, descrizione, beschrijving, omschrijving, opis, popis, beskrivning, beskrivelse, kuvaus, leírás,"
        "açıklama, descriere, kirjeldus, описание, опис, 説明, 詳細, 描述, 說明, 설명"
    ),
    Field.TEXT: (
        "text, content, review, reviews, feedback, message, details, detail, request, feature request, suggestion,"
        "idea, question, problem, complaint, verbatim, wish, quote, insight, inhalt, nachricht, texte, contenu, avis,"
        "detalles, detalhes, dettagli,"
        "texto, contenido, mensaje, reseña, mensagem, testo, tekst, treść, текст, отзыв, сообщение, 内容, 本文, 내용"
    ),
    Field.STEPS: "repro steps, steps to reproduce, acceptance criteria",
    Field.COMMENT: (
        "comment, comments, notes, note, kommentar, kommentare, commentaire, commentaires, comentario, comentarios,"
        "comentar, commento, opmerking, komentarz, komentář, kommentti, megjegyzés, yorum, комментарий, комментарии,"
        "コメント, 评论, 备注, 注释, 댓글"
    ),
    Field.REPLY: (
        "reply, replies, response, answer, answers, journals, conversations, last notes, letzte kommentare,"
        "dernières notes, 最新のコメント"
    ),
    Field.COMMENT_COUNT: "descendants",
    Field.COMMENT_AUTHOR: "commenter, commented by",
    Field.COMMENT_DATE: "commented at, commented on",
    Field.PRIVATE_NOTE: "work notes",
    Field.PRIVATE: "security level, sicherheitsstufe, permitted group, hidden",
    Field.PUBLIC: (
        "public, visibility, visible, öffentlich, sichtbarkeit, visibilité, público, visibilidad, visibilidade"
    ),
    Field.ACCESS: "access, access level, privacy, sensitivity, confidentiality, classification",
    Field.KEY: (
        "issue key, work item key, vorgangsschlüssel, clé de ticket, clé du ticket, clé de la demande,"
        "clave de incidencia, clave de la incidencia, chave da item, chave do item, chave do problema,"
        "chave da pendência, chiave ticket, chiave del ticket, klucz zgłoszenia, ключ проблемы, ключ задачи,"
        "ключ запроса, 課題キー, 问题关键字, 事务密钥, 이슈 키"
    ),
    Field.ID: (
        "key, identifier, id readable, number in project, nice id, number, iid, id, #, no, nr, ref, reference,"
        "schlüssel,"
        "nummer, clé, numéro, clave, chave, chiave, klucz, ключ, номер, キー, 番号, 关键字, 编号, 編號, 序号, 키"
    ),
    Field.PROJECT: (
        "product, product name, product purchased, app, app name, application, package name, app id, project key,"
        "project, project name, team project, repository, repo, subreddit, projektschlüssel, clé de projet,"
        "clé du projet, clave del proyecto, chave do projeto, ключ проекта, プロジェクトキー, produkt, produit,"
        "producto, produto, projekt, projet, proyecto, projeto, progetto, проект, продукт, プロジェクト, 项目, 产品,"
        "프로젝트"
    ),
    Field.AUTHOR: (
        "author username, author, reporter, requester, requestor, submitter, creator, created by, reviewer, user name,"
        "user, customer, respondent, sender, poster, nickname, from, by, who, person, client, autor, ersteller, melder,"
        "benutzer, nutzer, kunde, utilisateur, demandeur, usuario, cliente, solicitante, utente, gebruiker,"
        "rapporteur, auteur, créateur, informador, creador, relator, criador, autore, richiedente, segnalatore,"
        "zgłaszający, osoba zgłaszająca, zadavatel, rapportör, автор, создатель, 報告者, 作成者, 报告人, 作者, 보고자,"
        "작성자"
    ),
    Field.URL: "html url, web url, permalink, url, link, lien, enlace",
    Field.STATUS: (
        "state, status, stage, list name,"
        "zustand, bearbeitungsstatus, état, statut, estado, situação, stato, stan, stav, tila, állapot, durum, статус,"
        "состояние, ステータス, 状態, 状态, 狀態, 상태"
    ),
    Field.STATUS_CATEGORY: (
        "status category, statuskategorie, catégorie d'état, catégorie de statut, categoría de estado,"
        "categoria do status, categoria de status, categoria di stato, statuscategorie, kategoria statusu,"
        "категория статуса, ステータス カテゴリ, ステータス カテゴリー, 状态类别, 상태 범주"
    ),
    Field.RESOLUTION: (
        "state reason, resolution, resolved reason, close reason, closed reason, reason, lösung, resolución, resolução,"
        "risoluzione, oplossing, rozwiązanie, řešení, lösning, резолюция, решение, 解決状況, 解决结果, 解决方案,"
        "해결책"
    ),
    Field.TYPE: (
        "issue type, work item type, work type, type, tracker, category, link flair text, flair, vorgangstyp, typ,"
        "kategorie, type de ticket, catégorie, tipo de incidencia, tipo de item, tipo de problema, tipo di ticket,"
        "tipo ticket, tipo, typ zgłoszenia, тип задачи, тип запроса, тип, трекер, 課題タイプ, トラッカー, 種別,"
        "问题类型, 事务类型, 跟踪, 类型, 이슈 유형, 유형"
    ),
    Field.LABELS: (
        "labels, label, tags, tag, keywords, stichwörter, stichworte, étiquettes, etiquetas, rótulos, categorias,"
        "etichette, etykiety, štítky, etiketter, метки, теги, ラベル, 标签, 레이블"
    ),
    Field.COMPONENTS: "components, component, area path, area, product area, module, subsystem, komponenten",
    Field.MILESTONE: (
        "milestone, fix version, fix versions, fixed version, target milestone, target version, target release,"
        "project milestone, iteration path, meilenstein, lösungsversion, zielversion, jalon"
    ),
    Field.DUPLICATE_OF: (
        "duplicate of, dupe of, dup id, duplicate id, merged into, original number, outward issue link (duplicate)"
    ),
    Field.PULL_REQUEST: "pull request, pull requests, merge request, merge requests, pr",
    Field.VOTES: (
        "votes, vote, upvotes, upvote, ups, voters, supporters, reactions, likes, like, thumbs up, helpful, kudos,"
        "backers, me too, stimmen, votos, voti, stemmen, głosy, голоса, 投票, 表决, 투표"
    ),
    Field.SCORE: "score, points",
    Field.RATING: "rating, stars, star",
    Field.CREATED: (
        "created, creation, opened, open date, submitted, submit, submission date, added, posted, published, reported,"
        "requested, suggested, proposed, asked, filed, entered, entry date, inserted, captured, recorded, create,"
        "first seen, received, raised, logged, sent, date, timestamp, start time, time, when, at, erstellt,"
        "erstellungsdatum, eingereicht, gemeldet, vorgeschlagen, zeitstempel, ajout, ajouté, proposé, soumis,"
        "horodateur, envío, enviado, propuesto, marca temporal,"
        "angelegt, erstellt am, datum, création, créé, créée, créé le, date de création, creada, creado,"
        "fecha de creación, fecha, criado, criado em, data de criação, creato, creati, data, aangemaakt, gemaakt,"
        "utworzono, utworzone, vytvořeno, skapad, opprettet, oprettet, luotu, létrehozva, oluşturuldu, создано,"
        "создана, дата создания, дата, 作成日, 登録日, 创建日期, 已创建, 创建于, 创建时间, 만듦, 생성일"
    ),
    Field.UPDATED: (
        "updated, update, modified, changed, activity, edited, aktualisiert, geändert, mise à jour, mis à jour,"
        "actualizada, actualizado, atualizado, atualizado(a), alterado em, aggiornato, bijgewerkt, zaktualizowano,"
        "aktualizováno, uppdaterad, обновлено, обновлена, 更新日, 已更新, 更新于, 更新时间, 업데이트됨, 변경일"
    ),
    Field.CLOSED: (
        "closed, resolved, resolution date, completed, canceled, cancelled, solved, done, archived,"
        " erledigt, gelöst,"
        "geschlossen, abgeschlossen am, geschlossen am, résolu, résolue, fermé, resuelta, resuelto, cerrada, resolvido,"
        "risolto, opgelost, rozwiązano, rozwiązane, vyřešeno, решено, дата решения, закрыта, 解決日, 終了日, 已解决,"
        "解决日期, 해결됨"
    ),
    Field.ASSOCIATION: "author association",
    Field.IS_BOT: "bot",
    Field.KIND: "kind",
    Field.MARKUP: "markup",
    Field.OTHER: (
        "project description, system info, user agent, files, address, zugewiesen an, zugehörige tickets, assigné à,"
        "demandes liées, asignado a, peticiones relacionadas"
    ),
}
_FIELDS = {
    name: (field, rank) for field, names in _NAMES.items() for rank, name in reversed(list(enumerate(word_list(names))))
}
# "Created At (UTC)", Azure DevOps's "System.Title" and "Title 2", and the "Labels.1" of data frames.
_DECORATION = re.compile(
    r"^(?:System|fields|Microsoft\.VSTS\.\w+)\.|(?<!\s)\s*+[(（][^()（）]*+[)）]$|[ ._]\d{1,3}$|/s$"
)
_WORD = re.compile(r"[A-Z]+(?![^\W\dA-Z_])|[^\W\d_][^\W\dA-Z_]*|#")
_NOT_PUBLIC = re.compile(r"hidden|limited|staff|admin|team|agents?\b|not visible|.{0,20}\bcreator$", re.IGNORECASE)
_QUESTION = re.compile(
    r"[?？¿]|^(?:\w{1,3}[.):] )?(?:what|which|why|how|please (?:tell|describe|share|explain)|tell us|describe) ",
    re.IGNORECASE,
)

# What a row is. "Ticket status" is a status, and "Feature name" a title.
ASKS = tuple(
    word_list(
        "idea, request, suggestion, wish, proposal, enhancement, improvement, ask, idee, wunsch, vorschlag, anfrage,"
        "demande, sugerencia, solicitud, propuesta, sugestão, ideia, richiesta, suggerimento, идея, предложение, 要望"
    )
)
_THREADS = {*ASKS, *word_list("issue, ticket, bug, post, submission, thread, topic, card, task, feature, conversation")}
_SUBJECTS = _THREADS | set(word_list("review, feedback, case, work, item, message, story"))
_FILLERS = set(
    word_list(
        "total, number, num, no, #, count, date, time, timestamp, utc, at, on, and, the, your, what, is, last,"
        "current, linked, url, link, title, name, dt, anzahl, gesamt, datum, am, nombre, le, fecha, data, el, em"
    )
)
_OF = set(word_list("of, der, des, de, du, d, l, la, del, da, do, di, della"))
_BY = set(word_list("by, von, par, por, door"))
_OF_VOTES = set(word_list("votes, vote, upvotes, upvote, likes, thumbs, stimmen, votos"))
_NO_COUNT = set(word_list("id, ratio, rate, percent, date, at, my, has, can, limit"))
_OF_A_PERSON = set(word_list("id, name, login, username, nickname, handle, display, full"))
_OF_A_COMMENT = set(word_list("comment, comments, reply, replies, replied, response, responded, note, commenter"))
_SECRET = re.compile(  # in folded words, with spaces between them
    r"\b(?:priva(?:t|te[nrs]?|d[oa]s?|t[oa])|privee?s?|intern(?:al|e[nrs]?|[oa]s?|i)?|confiden[tcz]i[ae]l\w{0,3}"
    r"|restricted|^sensitive|vertraulich\w*|riservat\w|no[nt] ?public|(?:staff|team|admins?) only|внутренн\w+"
    r"|конфиденциальн\w+)\b|内部|內部|社内|非公開|机密|機密"
)
# About someone or something else, or the same text again.
_ELSEWHERE = set(
    word_list(
        "assignee, assignees, assigned, owner, owners, watchers, sprint, parent, epic, related, attachment,"
        "attachments, environment, translated, original, raw, clean, cleaned, down, negative, due, agent, avatar"
    )
)
_IN_A_COMMENT = {
    Field.BODY: Field.COMMENT,
    Field.TEXT: Field.COMMENT,
    Field.AUTHOR: Field.COMMENT_AUTHOR,
    Field.CREATED: Field.COMMENT_DATE,
    Field.VOTES: Field.COMMENT_VOTES,
    Field.SCORE: Field.COMMENT_VOTES,
    Field.ID: Field.COMMENT_ID,
    Field.PUBLIC: Field.PUBLIC,
    Field.PRIVATE: Field.PRIVATE,
    Field.TITLE: Field.TITLE,
}
# These keep their meaning after a word that we do not know: "Customer wish", "App rating".
_BY_LAST_WORD = Field.TITLE, Field.BODY, Field.TEXT, Field.REPLY, Field.VOTES, Field.RATING

TEXT_FIELDS = (Field.TITLE, Field.SUMMARY, Field.BODY, Field.TEXT)
LONGEST_NAME = 100
LOOSE = 1000  # the rank of a name that is known by its last word alone


@lru_cache(maxsize=4096)
def meaning_of(name: str) -> tuple[Field, int] | None:
    """The field, and how good a name for it this is: 0 is the best."""
    if len(name) > LONGEST_NAME:
        return None
    if is_secret(name) and len(_words(name)) < (4 if is_question(name) else 8):
        return Field.PRIVATE_NOTE, 0
    plain = _DECORATION.sub("", name.strip())
    return _FIELDS.get(folded(name)) or _FIELDS.get(folded(plain)) or _by_words(_words(plain))


def field_of(name: str) -> Field | None:
    return found[0] if (found := meaning_of(name)) else None


def names_text(name: str) -> bool:
    found = meaning_of(name)
    return found is not None and found[0] in TEXT_FIELDS and found[1] < LOOSE


def names_its_thread(name: str) -> bool:
    """Whether it is an id, and says that it is a thread's, as in a table of comments."""
    return field_of(name) in (Field.ID, Field.KEY) and names_a_thread(name)


def names_a_thread(name: str) -> bool:
    return not _THREADS.isdisjoint(_words(name))


def names_a_comment(name: str) -> bool:
    return not _OF_A_COMMENT.isdisjoint(_words(name))


def is_secret(name: str, *, alone: bool = False) -> bool:
    """`alone` if it must say nothing else, as "Is private" does and "Private notes" does not."""
    words = " ".join(word for word in _words(name[:LONGEST_NAME]) if word != "is")
    return bool(_SECRET.fullmatch(words) if alone else _SECRET.search(words))


def says_private(cell: str) -> bool:
    """Of a value such as a visibility's."""
    return is_secret(cell) or bool(_NOT_PUBLIC.match(cell))


def is_question(name: str) -> bool:
    return bool(_QUESTION.search(name[:1000]))


def _words(name: str) -> list[str]:
    return [folded(word) for word in _WORD.findall(re.sub(r"\+ ?1s?|👍", " votes ", name.replace("°", "o")))]


def _by_words(words: list[str]) -> tuple[Field, int] | None:
    if found := _FIELDS.get("".join(words)):
        return found
    if _ELSEWHERE.intersection(words) and len(words) < 5:
        return Field.OTHER, 0
    own = [word for word in words if word not in _SUBJECTS and word not in _OF]
    if words[-1:] and words[-1] in _SUBJECTS and _OF.isdisjoint(words) and len(words) < 5:  # "Customer wish"
        return Field.TEXT, 100 if _is(own, Field.AUTHOR) or _FILLERS.issuperset(own) else LOOSE
    if len(own) > 1 and _OF_A_COMMENT.intersection(own) and (part := _part_of_a_comment(own)):
        return part, 0
    plain = "".join(word for word in own if word not in _FILLERS) or ("name" if "name" in own else "")
    if found := _FIELDS.get("".join(own)) or _FIELDS.get(plain):
        field, rank = found
        if field is Field.NAME and own != words:
            return Field.TITLE, 100
        return field, rank + 1
    doer = [word for word in own if word not in _OF_A_PERSON]
    if _BY.intersection(doer[-1:]):
        return (Field.AUTHOR, 100) if _is(doer[:-1], Field.CREATED) else (Field.OTHER, 0)
    if doer != own and _is(doer, Field.AUTHOR):
        return Field.AUTHOR, 200 if "id" in own else 100
    if _OF_VOTES.intersection(words) and _NO_COUNT.isdisjoint(words) and len(words) < 5:
        return Field.VOTES, LOOSE
    last = [word for word in words if word not in ("count", "total")][-1:]
    found = _FIELDS.get("".join(last))
    return (found[0], LOOSE + found[1]) if found and found[0] in _BY_LAST_WORD and len(words) < 5 else None


def _is(words: list[str], field: Field) -> bool:
    return _FIELDS.get("".join(words), [None])[0] is field


def _part_of_a_comment(words: list[str]) -> Field | None:
    rest = [word for word in words if word not in _OF_A_COMMENT]
    if {"count", "num", "number", "no", "total"}.intersection(rest) and _FILLERS.issuperset(rest):
        return Field.COMMENT_COUNT
    part = _IN_A_COMMENT.get((_by_words(rest) or [Field.OTHER])[0])
    if part is Field.COMMENT and "comment" not in words and "note" not in words:
        return Field.REPLY
    return part or (Field.COMMENT_AUTHOR if rest == ["name"] else None)
