"""What trackers, app stores and teams call their columns, in the languages that they come in."""

import re
from enum import Enum, auto
from functools import lru_cache

from threadsift.sources.parsing.words import folded, word_list


class Field(Enum):
    TITLE = auto()
    SUMMARY = auto()  # Jira's title; beside a title, a body
    BODY = auto()
    TEXT = auto()  # a body, unless there is a better one
    STEPS = auto()  # goes under the body
    COMMENT = auto()  # the body, if there is no other
    REPLY = auto()  # a comment, but never the body
    PRIVATE_NOTE = auto()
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
    VOTES = auto()
    RATING = auto()
    CREATED = auto()
    UPDATED = auto()
    CLOSED = auto()
    MARKUP = auto()
    OTHER = auto()  # may be wordy, but is not the thread's text


# Where a table has several names of one field, the earlier wins.
_NAMES = {
    Field.TITLE: (
        "title, subject, issue title, ticket title, ticket subject, review title, feature title, post title,"
        "bug title, idea title, request title, headline, short description, short_desc, task name, card name, titel,"
        "betreff, thema, titre, sujet, objet, título, asunto, assunto, titolo, oggetto, onderwerp, tytuł, temat,"
        "předmět, ämne, rubrik, emne, otsikko, aihe, tárgy, başlık, konu, заголовок, название, タイトル, 題名, 件名,"
        "标题, 主题, 標題, 主旨, 제목"
    ),
    Field.SUMMARY: (
        "summary, issue summary, zusammenfassung, résumé, resumen, resumo, sumário, riepilogo, sommario,"
        "samenvatting, podsumowanie, souhrn, shrnutí, súhrn, sammanfattning, sammendrag, oversigt, yhteenveto,"
        "összefoglalás, összegzés, özet, rezumat, kokkuvõte, тема, резюме, сводка, краткое описание, 要約, 概要,"
        "摘要, 요약"
    ),
    Field.BODY: (
        "body, description, issue description, ticket description, issue body, review text, review body,"
        "card description, task description, beschreibung, descripción, descrição, descrizione, beschrijving,"
        "omschrijving, opis, popis, beskrivning, beskrivelse, kuvaus, leírás, açıklama, descriere, kirjeldus,"
        "описание, опис, 説明, 詳細, 描述, 說明, 설명"
    ),
    Field.TEXT: (
        "text, content, review, reviews, feedback, message, details, detail, request, feature request, suggestion,"
        "idea, question, problem, complaint, verbatim, selftext, review content, review description,"
        "feedback text, customer feedback, user feedback, customer message, message text,"
        "full text, comment text, comment body, desc, inhalt, nachricht, texte, contenu, avis, texto, contenido,"
        "mensaje, reseña, mensagem, testo, tekst, treść, текст, отзыв, сообщение, 内容, 本文, 내용"
    ),
    Field.STEPS: "repro steps, steps to reproduce, acceptance criteria",
    Field.COMMENT: (
        "comment, comments, notes, note, kommentar, kommentare, commentaire,"
        "commentaires, comentario, comentarios, comentar, commento, opmerking, komentarz, komentář,"
        "kommentti, megjegyzés, yorum, комментарий, комментарии, コメント, 评论, 备注, 注释, 댓글"
    ),
    Field.REPLY: (
        "reply, reply content, developer reply, developer reply text, developer response, last notes,"
        "letzte kommentare, dernières notes, 最新のコメント"
    ),
    Field.PRIVATE_NOTE: (
        "internal note, internal notes, internal comment, internal comments, private note, private notes,"
        "private comment, private comments, work notes"
    ),
    Field.KEY: (
        "issue key, work item key, vorgangsschlüssel, clé de ticket, clé du ticket, clé de la demande,"
        "clave de incidencia, clave de la incidencia, chave da item, chave do item, chave do problema,"
        "chave da pendência, chiave ticket, chiave del ticket, klucz zgłoszenia, ключ проблемы, ключ задачи,"
        "ключ запроса, 課題キー, 问题关键字, 事务密钥, 이슈 키"
    ),
    Field.ID: (
        "key, identifier, number, issue number, iid, id, #, issue id, ticket id, ticket number, ticket #, bug id,"
        "review id, work item id, task id, card id, case number, case id, request id, feedback id, no, nr, ref,"
        "reference, schlüssel, nummer, clé, numéro, clave, chave, chiave, klucz, ключ, номер, キー, 关键字, 编号, 키"
    ),
    Field.PROJECT: (
        "product, product name, product purchased,"
        "app, app name, application, package name, app id, project key, project, project name,"
        "team project, repository, repo, team, area path, projektschlüssel, clé de projet, clé du projet,"
        "clave del proyecto, chave do projeto, ключ проекта, プロジェクトキー, produkt, produit, producto, produto,"
        "projekt, projet, proyecto, projeto, progetto, проект, продукт, プロジェクト, 项目, 产品, 프로젝트"
    ),
    Field.AUTHOR: (
        "author username, author, reporter, reported by, requester, requested by, submitter, submitted by,"
        "created by, creator, opened by, reviewer, reviewer name, reviewer nickname, author name, user name,"
        "user login, user, customer, customer name, nickname, from, autor, ersteller, melder, rapporteur, auteur,"
        "créateur, informador, creador, relator, criador, autore, richiedente, segnalatore, zgłaszający,"
        "osoba zgłaszająca, zadavatel, rapportör, автор, создатель, 報告者, 作成者, 报告人, 作者, 보고자, 작성자"
    ),
    Field.URL: "html url, web url, url, link, permalink, review link, issue url, ticket url, card url, lien, enlace",
    Field.STATUS: (
        "state, status, bug status, ticket status, issue status, zustand, état, statut, estado, situação, stato,"
        "stan, stav, tila, állapot, durum, статус, состояние, ステータス, 状態, 状态, 狀態, 상태"
    ),
    Field.STATUS_CATEGORY: (
        "status category, statuskategorie, catégorie d'état, catégorie de statut, categoría de estado,"
        "categoria do status, categoria de status, categoria di stato, statuscategorie, kategoria statusu,"
        "категория статуса, ステータス カテゴリ, ステータス カテゴリー, 状态类别, 상태 범주"
    ),
    Field.RESOLUTION: (
        "state reason, resolution, resolved reason, lösung, resolución, resolução, risoluzione, oplossing,"
        "rozwiązanie, řešení, lösning, резолюция, решение, 解決状況, 解决结果, 解决方案, 해결책"
    ),
    Field.TYPE: (
        "issue type, work item type, work type, type, tracker, ticket type, request type, feedback type, category,"
        "vorgangstyp, typ, kategorie, type de ticket, catégorie, tipo de incidencia, tipo de item, tipo de problema,"
        "tipo di ticket, tipo ticket, tipo, typ zgłoszenia, тип задачи, тип запроса, тип, трекер, 課題タイプ,"
        "トラッカー, 種別, 问题类型, 事务类型, 跟踪, 类型, 이슈 유형, 유형"
    ),
    Field.LABELS: (
        "labels, label, tags, tag, keywords, stichwörter, stichworte, étiquettes, etiquetas, rótulos, categorias,"
        "etichette, etykiety, štítky, etiketter, метки, теги, ラベル, 标签, 레이블"
    ),
    Field.VOTES: (
        "votes, upvotes, vote count, reactions, likes, thumbs up, thumbs up count, helpful votes, helpful count,"
        "stimmen, votos, voti, stemmen, głosy, голоса, 投票, 表决, 투표"
    ),
    Field.RATING: "rating, star rating, stars, score",
    Field.CREATED: (
        "created, created at, created on, created date, date created, creation date, creation time, opened,"
        "open date,"
        "opened at, submitted, submitted at, date submitted, review submit date and time, review date, date,"
        "timestamp, at, erstellt, angelegt, erstellt am, datum, création, créé, créée, créé le, date de création,"
        "creada, creado, fecha de creación, fecha, criado, criado em, data de criação, creato, creati, data,"
        "aangemaakt, gemaakt, utworzono, utworzone, vytvořeno, skapad, opprettet, oprettet, luotu, létrehozva,"
        "oluşturuldu, создано, создана, дата создания, дата, 作成日, 登録日, 创建日期, 已创建, 创建于, 创建时间,"
        "만듦, 생성일"
    ),
    Field.UPDATED: (
        "updated, updated at, updated on, updated date, last updated, last modified, modified, changed, changed date,"
        "review last update date and time, aktualisiert, geändert, mise à jour, mis à jour, actualizada, actualizado,"
        "atualizado, atualizado(a), alterado em, aggiornato, bijgewerkt, zaktualizowano, aktualizováno, uppdaterad,"
        "обновлено, обновлена, 更新日, 已更新, 更新于, 更新时间, 업데이트됨, 변경일"
    ),
    Field.CLOSED: (
        "closed at, closed, closed on, closed date, date closed, resolved, resolved at, resolved date,"
        "resolution date, completed, completed at, canceled, canceled at, cancelled, solved at, erledigt, gelöst,"
        "geschlossen, abgeschlossen am, geschlossen am, résolu, résolue, fermé, resuelta, resuelto, cerrada,"
        "resolvido, risolto, opgelost, rozwiązano, rozwiązane, vyřešeno, решено, дата решения, закрыта, 解決日,"
        "終了日, 已解决, 解决日期, 해결됨"
    ),
    Field.MARKUP: "markup",
    Field.OTHER: (
        "assignee, assignees, assigned to, owner, owners, changed by, closed by, resolved by, last updated by,"
        "watchers, sprint, iteration path, milestone, project milestone, target version, parent, parent summary,"
        "parent task, parent task subject, parent issue, epic name, epic link summary, related issues, files,"
        "attachments, project description, system info, environment, user agent, translated review,"
        "zugewiesen an, zugehörige tickets, assigné à, demandes liées, asignado a, peticiones relacionadas"
    ),
}
_FIELDS = {
    name: (field, rank) for field, names in _NAMES.items() for rank, name in reversed(list(enumerate(word_list(names))))
}
# "Created At (UTC)", Azure DevOps's "System.Title" and "Title 2", and the "Labels.1" of data frames.
_DECORATION = re.compile(r"^(?:System|fields|Microsoft\.VSTS\.\w+)\.|(?<!\s)\s*+[(（][^()（）]*+[)）]$|[ ._]\d{1,3}$")

TEXT_FIELDS = (Field.TITLE, Field.SUMMARY, Field.BODY, Field.TEXT)


@lru_cache(maxsize=4096)
def field_of(name: str) -> tuple[Field, int] | None:
    """The field, and how good a name for it this is: 0 is the best."""
    return _FIELDS.get(folded(name)) or _FIELDS.get(folded(_DECORATION.sub("", name.strip())))


def names_text(name: str) -> bool:
    found = field_of(name) if len(name) < 100 else None
    return found is not None and found[0] in TEXT_FIELDS
