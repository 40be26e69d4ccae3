//! Who may come in, and as whom, and how they leave.

use farhold_world::scenario::Run;
use farhold_world::sim::mirror::Feed;
use farhold_world::sim::{EntityId, Intent, Order};
use renet::ClientId;

use super::Server;
use super::guest::{Guest, Standing};
use crate::company::{clean_name, is_same_name};
use crate::keys::{KEY_BYTES_MAX, Keys};
use crate::roster::Member;
use crate::talk::{Cause, Down, Edition, Ending, Request};

/// The most players that one game keeps a character for.
const MEMBERS_MAX: usize = 256;

impl Server {
    /// Has the game's own player play on at this machine, as `name`. With the same `keys` they can join
    /// as that character when the game is served from elsewhere.
    pub fn host(&mut self, run: &Run, name: &str, keys: &Keys) -> Result<(), String> {
        let who = run.player().filter(|it| run.world().pack(*it).is_some());
        let (who, name) = (who.ok_or("this game has no character")?, clean_name(name));
        if name.is_empty() {
            return Err("a name is needed".to_owned());
        } else if self.roster.called(&name).is_some_and(|it| it.who != who) {
            return Err(format!("another player of this game is called {name}"));
        }
        let game = self.roster.game.unwrap_or_default();
        if let Some(owner) = self.roster.members.iter().find(|it| it.who == who)
            && let (Some(key), false) = (&owner.key, is_same_name(&owner.name, &name))
            && keys.key(game, &owner.name)? != *key
        {
            let owner = &owner.name;
            return Err(format!(
                "its host plays {owner}'s character, so host it as {owner}, or run it on a server"
            ));
        }
        let key = Some(keys.key(game, &name)?);
        self.roster.members.retain(|it| it.who != who);
        self.roster.members.insert(0, Member::new(who, name, key));
        self.orders.retain(|it| it.who != who);
        (self.host, self.wants_save) = (Some(who), true);
        self.list_players();
        Ok(())
    }

    pub(super) fn admit(
        &mut self,
        id: ClientId,
        request: Request,
        run: &mut Run,
    ) -> Result<(), Ending> {
        Edition::of(run.world().content()).check(&request.edition)?;
        if !self.terms.password.is_empty() && request.password != self.terms.password {
            let why = match request.password.is_empty() {
                true => "the server needs a password",
                false => "the password is wrong",
            };
            return Err(Ending::new(Cause::Password, why));
        }
        let name = clean_name(&request.name);
        if name.is_empty() || !(1..=KEY_BYTES_MAX).contains(&request.key.len()) {
            return Err(Ending::new(Cause::Name, "a name and a key are needed"));
        }
        let known = self.recognise(&name, &request.key)?;
        if self.present().count() >= self.terms.players_max {
            let why = format!("the server is full, at {} players", self.terms.players_max);
            return Err(Ending::new(Cause::Full, why));
        }
        let who = match known.filter(|it| run.world().pack(*it).is_some()) {
            Some(who) => who,
            None => self.enrol(&name, run)?,
        };
        if let Some(member) = self.roster.called(&name) {
            self.wants_save |= member.key.replace(request.key).is_none();
        }
        let (feed, greeting) = Feed::new(who, run.world());
        let guest = Guest::new(Standing::Playing(who, Box::new(feed)));
        self.guests.insert(id, guest);
        self.tell(id, &Down::Welcome(greeting));
        let order = Order::Rejoin;
        self.orders.push(Intent { who, order });
        self.list_players();
        self.announce(None, &format!("{} has joined", self.name_of(who)));
        Ok(())
    }

    /// The character of someone who has been here before, if `key` shows that it is they.
    fn recognise(&mut self, name: &str, key: &str) -> Result<Option<EntityId>, Ending> {
        let Some(member) = self.roster.called(name).cloned() else {
            return Ok(None);
        };
        let taken = |why: &str| Err(Ending::new(Cause::Name, format!("{name} {why}")));
        if member.barred {
            let why = "the server's owner has removed you";
            return Err(Ending::new(Cause::Removed, why));
        } else if member.key.is_some_and(|it| it != key) {
            return taken("is another player's name in this game");
        }
        match self.line_of(member.who) {
            Some(old) if self.guests[&old].is_stale() => {
                self.end(
                    old,
                    Ending::new(Cause::Line, "joined again on another line"),
                );
            }
            None if self.host != Some(member.who) => {}
            _ => return taken("is already playing"),
        }
        Ok(Some(member.who))
    }

    /// Gives a new player the character that the game began with, or else a new one beside a friend.
    fn enrol(&mut self, name: &str, run: &mut Run) -> Result<EntityId, Ending> {
        let members = &mut self.roster.members;
        members.retain(|it| !is_same_name(&it.name, name));
        if members.len() >= MEMBERS_MAX {
            let why = format!("this game has had its {MEMBERS_MAX} players");
            return Err(Ending::new(Cause::Full, why));
        }
        let first = run.player().filter(|it| run.world().pack(*it).is_some());
        let who = match first.filter(|it| self.roster.name_of(*it).is_none()) {
            Some(who) => who,
            None => (run.admit(self.present().next()))
                .map_err(|error| Ending::new(Cause::Full, error.to_string()))?,
        };
        (self.roster.members).push(Member::new(who, name.to_owned(), None));
        Ok(who)
    }

    /// Ends a connection, once it has had time to hear why.
    pub(super) fn end(&mut self, id: ClientId, ending: Ending) {
        let standing = self.guests.get(&id).map(|it| &it.standing);
        match standing {
            None | Some(Standing::Parting) => return,
            Some(Standing::Knocking) => {
                let text = format!("Someone was not let in: {ending}");
                self.company.hear(None, &text);
            }
            Some(Standing::Playing(..)) => self.see_off(id, Some(&ending)),
        }
        self.tell(id, &Down::Ended(ending));
        self.guests.insert(id, Guest::new(Standing::Parting));
    }

    /// Forgets a connection, and puts its character to sleep.
    pub(super) fn see_off(&mut self, id: ClientId, ending: Option<&Ending>) {
        if let Some(who) = self.guests.remove(&id).and_then(|it| it.who()) {
            let order = Order::Depart;
            self.orders.push(Intent { who, order });
            self.list_players();
            let why = ending.map_or(String::new(), |it| format!(" ({it})"));
            self.announce(None, &format!("{} has left{why}", self.name_of(who)));
        }
    }

    /// Puts the player called `name` out, and keeps them out until they are [allowed](Self::allow).
    pub fn remove(&mut self, name: &str) -> Result<(), String> {
        let who = self.amend(name, |it| it.barred = true)?;
        if let Some(id) = self.line_of(who) {
            self.end(
                id,
                Ending::new(Cause::Removed, "removed by the server's owner"),
            );
        }
        Ok(())
    }

    /// Lets a player who was removed come back.
    pub fn allow(&mut self, name: &str) -> Result<(), String> {
        self.amend(name, |it| it.barred = false).map(drop)
    }

    /// Gives a character to whoever next joins under its `name`, for a player who has lost their key.
    pub fn release(&mut self, name: &str) -> Result<(), String> {
        self.amend(name, |it| it.key = None).map(drop)
    }

    /// Whether the player of `who` is kept out.
    pub fn is_barred(&self, who: EntityId) -> bool {
        (self.roster.members.iter()).any(|it| it.who == who && it.barred)
    }

    fn amend(&mut self, name: &str, change: fn(&mut Member)) -> Result<EntityId, String> {
        let name = clean_name(name);
        let member = self.roster.called(&name);
        let member = member.ok_or_else(|| format!("no player is called \"{name}\""))?;
        if Some(member.who) == self.host {
            return Err(format!("{name} is the host"));
        }
        change(member);
        self.wants_save = true;
        Ok(member.who)
    }
}
